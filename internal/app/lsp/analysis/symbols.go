package analysis

import (
	"cmp"
	"maps"
	"slices"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/markdown"
	"rulebook/internal/source/lazy"
	"rulebook/internal/template/expand"
)

// Symbol is a heading, a template, a document or a rule.
type Symbol struct {
	Kind ItemKind
	// Container is the title of a heading's chapter.
	Name, Container string
	// Level nests a heading under the last one of a lower level.
	Level int
	Pos   diag.Pos
}

// listHeadings parses the current text of the chapter called name, skipping any half-typed action.
func (v *view) listHeadings(name string) (headings []*doc.Heading) {
	file := v.readFile(name)
	if file == nil {
		return nil
	}
	expanded := v.library.Inspect(file, func(expand.Event) bool { return true })
	if expanded == nil {
		return nil
	}
	chapter, _ := markdown.Parse(expanded, markdown.Options{Locale: v.library.Locale})
	return collectHeadings(chapter)
}

func collectHeadings(chapter *doc.Chapter) (headings []*doc.Heading) {
	for block := range chapter.AllBlocks() {
		if heading, ok := block.(*doc.Heading); ok && doc.Plain(heading.Inlines) != "" {
			headings = append(headings, heading)
		}
	}
	return headings
}

var definePattern = lazy.Regexp("\\{\\{-?\\s*(?:define|block)\\s+[\"`]([^\"`\n]+)[\"`]")

// findTemplates returns the position of each template that the cursor's file can call, by name.
func findTemplates(c *cursor) map[string]diag.Pos {
	templates := c.library.ListTemplates()
	for _, match := range definePattern().FindAllStringSubmatchIndex(c.file.Text, -1) {
		templates[c.file.Text[match[2]:match[3]]] = c.file.Pos(match[0])
	}
	return templates
}

// listFileSymbols returns the symbols of the cursor's file, in order of position.
func listFileSymbols(c *cursor) (symbols []Symbol) {
	switch {
	case c.isChapter():
		for _, heading := range c.listHeadings(c.file.Name) {
			symbols = append(symbols, Symbol{
				Kind: HeadingItem, Name: doc.Plain(heading.Inlines), Level: heading.Level, Pos: heading.Pos,
			})
		}
	case c.isConfig():
		for _, document := range c.plan.Documents {
			symbols = append(symbols, Symbol{Kind: FileItem, Name: document.Meta.Name, Pos: document.Meta.Pos})
		}
	case c.hasTemplates():
		for name, pos := range findTemplates(c) {
			symbols = append(symbols, Symbol{Kind: TemplateItem, Name: name, Pos: pos})
		}
	}
	symbols = slices.DeleteFunc(symbols, func(s Symbol) bool { return s.Pos.File != c.file.Name || s.Name == "" })
	slices.SortStableFunc(symbols, func(a, b Symbol) int {
		return cmp.Or(int(a.Pos.Line-b.Pos.Line), int(a.Pos.Col-b.Pos.Col))
	})
	return symbols
}

// listBookSymbols returns the book's headings in reading order, and then its rules.
func listBookSymbols(v *view) (symbols []Symbol) {
	for chapter := range v.walkChapters {
		for _, heading := range collectHeadings(chapter) {
			symbols = append(symbols, Symbol{
				HeadingItem, doc.Plain(heading.Inlines), chapter.Title, heading.Level, heading.Pos,
			})
		}
	}
	declarations := v.listRuleDeclarations()
	for _, name := range slices.Sorted(maps.Keys(declarations)) {
		if pos := declarations[name].pos; pos.File != "" {
			symbols = append(symbols, Symbol{Kind: RuleItem, Name: name, Pos: pos})
		}
	}
	return symbols
}

// walkChapters yields each chapter of v.book once, although several documents may include it.
func (v *view) walkChapters(yield func(*doc.Chapter) bool) {
	seen := map[string]bool{}
	for i := 0; v.book != nil && i < len(v.book.Doc.Documents); i++ {
		for _, chapter := range v.book.Doc.Documents[i].Chapters {
			if !seen[chapter.Path] && !yield(chapter) {
				return
			}
			seen[chapter.Path] = true
		}
	}
}
