package build

import (
	"net/url"
	"slices"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/template/expand"
)

// resolveFoundryLinks points each @UUID link at the heading that prints its document's name, or else at the section
// that first prints it. A link to a document that book does not print keeps only its text.
func resolveFoundryLinks(book *doc.Book) {
	var targets map[string][]doc.Target
	for _, document := range book.Documents {
		for _, chapter := range document.Chapters {
			for inline := range chapter.AllInlines() {
				link, ok := inline.(*doc.Link)
				if !ok || !strings.HasPrefix(link.URL, expand.DocumentURLPrefix) {
					continue
				}
				if targets == nil {
					targets = indexFoundryDocuments(book)
				}
				id, _ := url.QueryUnescape(strings.TrimPrefix(link.URL, expand.DocumentURLPrefix))
				candidates := targets[id]
				if link.URL, link.Broken = "", len(candidates) == 0; !link.Broken {
					index := slices.IndexFunc(candidates, func(t doc.Target) bool { return t.Document == document })
					link.Target = &candidates[max(index, 0)]
				}
			}
		}
	}
}

// indexFoundryDocuments returns the locations at which book prints the name of each Foundry document, by its ID and by
// that name. Headings come first.
func indexFoundryDocuments(book *doc.Book) map[string][]doc.Target {
	inHeadings, elsewhere := map[string][]doc.Target{}, map[string][]doc.Target{}
	for _, document := range book.Documents {
		for _, chapter := range document.Chapters {
			target := doc.Target{Document: document, Chapter: chapter}
			for block := range chapter.AllBlocks() {
				index := elsewhere
				if heading, ok := block.(*doc.Heading); ok {
					target.Heading, index = heading, inHeadings
				}
				for inline := range doc.Inlines(slices.Concat(doc.TextRuns(block)...)) {
					if text, ok := inline.(*doc.Text); ok && text.Figure != nil && text.Figure.DocumentID != "" {
						index[text.Figure.DocumentID] = append(index[text.Figure.DocumentID], target)
						index[text.Value] = append(index[text.Value], target)
					}
				}
			}
		}
	}
	for key, targets := range elsewhere {
		if inHeadings[key] == nil {
			inHeadings[key] = targets
		}
	}
	return inHeadings
}
