// Package errata tells players what changed between two editions, in the
// terms of the printed page.
package errata

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"rulebook/internal/app/build"
	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/locale"
	"rulebook/internal/verify/figure"
	"rulebook/internal/verify/ledger"
	"rulebook/internal/write/md"
)

// Write returns the errata of book since the edition old, as Markdown. It does not quote a sentence that has a mark at
// one of the positions in unconfirmed, which FindUnconfirmed returns.
func Write(book *build.Book, old Edition, unconfirmed map[diag.Pos]bool) string {
	var body strings.Builder
	l, withdrawn := book.Doc.Locale(), maps.Clone(old)
	itemsByDocument, describedRules := make([][]string, len(book.Doc.Documents)), map[string]bool{}
	for i, document := range book.Doc.Documents {
		delete(withdrawn, document.Name)
		itemsByDocument[i] = []string{l.Translate("errata_new")}
		if golden := old[document.Name]; golden != nil {
			figures := figure.Collect(document, figure.Options{FiguresOnly: true, Locale: l}).Figures
			d := &describer{
				locale: l, golden: golden, document: document, globals: book.Globals, describedRules: describedRules,
				old:         newDocumentIndex(golden.Figures, parseGolden(golden.Markdown)),
				current:     newDocumentIndex(figures, document),
				unconfirmed: listMarkedSentences(document, unconfirmed),
			}
			itemsByDocument[i] = append(d.describeFigures(), d.describeSentences()...)
		}
	}
	for _, change := range findBehaviorChanges(book, old) {
		if !describedRules[change.Rule] {
			itemsByDocument[change.Document] = append(itemsByDocument[change.Document],
				describeBehaviorChange(l, change))
		}
	}
	for i, document := range book.Doc.Documents {
		title := document.Title
		sharesTitle := func(other *doc.Document) bool { return other != document && other.Title == title }
		if len(book.Doc.Documents) == 1 && title == book.Doc.Title {
			title = ""
		} else if slices.ContainsFunc(book.Doc.Documents, sharesTitle) {
			title += " (" + document.Name + ")"
		}
		writeSection(&body, title, itemsByDocument[i])
	}
	for _, name := range slices.Sorted(maps.Keys(withdrawn)) {
		writeSection(&body, name, []string{l.Translate("errata_withdrawn")})
	}
	if body.Len() == 0 {
		body.WriteString("\n" + md.EscapeText(l.Translate("errata_none")) + "\n")
	}
	return md.FormatHeading(1, l.Translate("errata_title", book.Doc.Title)) + "\n" + body.String()
}

// A describer formats the changes to one document.
type describer struct {
	locale       locale.Locale
	golden       *ledger.Golden
	document     *doc.Document
	old, current *documentIndex
	globals      map[string]any
	// unconfirmed has the sentences that may be false now.
	unconfirmed []string
	// describedRules collects the rules whose change a line has shown.
	describedRules map[string]bool
}

// formatQuote returns text in quotation marks and parentheses, or "" if it is empty or in an unconfirmed sentence.
func (d *describer) formatQuote(text string) string {
	containsText := func(sentence string) bool { return strings.Contains(sentence, strings.Trim(text, "…")) }
	if text == "" || slices.ContainsFunc(d.unconfirmed, containsText) {
		return ""
	}
	return " (" + d.locale.Quote(text) + ")"
}

func writeSection(b *strings.Builder, title string, items []string) {
	if len(items) == 0 {
		return
	}
	if b.WriteByte('\n'); title != "" {
		fmt.Fprintf(b, "%s\n\n", md.FormatHeading(2, title))
	}
	for _, item := range items {
		fmt.Fprintf(b, "- %s\n", md.EscapeText(item))
	}
}
