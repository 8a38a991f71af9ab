package lint

import (
	"regexp"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/locale"
)

// newPagePattern matches a typed page reference such as "page 31" or "p. XX", and the abbreviation in l's language.
func newPagePattern(l locale.Locale) *regexp.Regexp {
	abbreviation := regexp.QuoteMeta(l.Translate("page"))
	return regexp.MustCompile(`(?:^|[^\pL\pN.])((?:[Pp]ages?\pZ|(?:pp?\.|pg\.|` + abbreviation +
		`)\pZ?)(?:\d+\b|[Xx]{2,3}\b|\?\?))`)
}

// checkTypedPages returns a hint for each typed page reference, which may be to another book.
func checkTypedPages(getPattern func() *regexp.Regexp, chapter *doc.Chapter) (findings diag.List) {
	for block := range chapter.AllBlocks() {
		for _, inlines := range doc.TextRuns(block) {
			if !mayReferToPage(inlines) {
				continue
			}
			run := flattenText(inlines)
			for _, match := range getPattern().FindAllStringSubmatchIndex(run.text, -1) {
				finding := diag.Warnf(run.getPos(match[2]), "“%s” is typed, so it does not follow the layout; "+
					"if it is a page of this book, link to the heading with {.page-ref}", run.text[match[2]:match[3]])
				finding.Hint = true
				findings.Add(finding.WithCode(codeTypedPage))
			}
		}
	}
	return findings
}

// mayReferToPage is a cheap test, which saves running the pattern on most text: a page number or placeholder follows
// a period, or the end of "page" or "pages".
func mayReferToPage(inlines []doc.Inline) bool {
	for inline := range doc.Inlines(inlines) {
		text, isText := inline.(*doc.Text)
		for i := 0; isText && i < len(text.Value); i++ {
			if c := text.Value[i]; c != 'X' && c != 'x' && c != '?' && (c < '0' || c > '9') {
				continue
			}
			before := strings.TrimRight(text.Value[:i], " \u00a0")
			if before == "" || strings.HasSuffix(before, ".") ||
				strings.HasSuffix(strings.TrimSuffix(before, "s"), "age") {
				return true
			}
		}
	}
	return false
}
