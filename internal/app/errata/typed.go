package errata

import (
	"regexp"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/numeral"
	"rulebook/internal/verify/figure"
)

// findPreviousValue returns the text that old had where entry is now, as when a typed number is replaced by a rule's
// result. The surrounding words must be equal.
func findPreviousValue(entry figure.Entry, old, current *documentIndex) (string, bool) {
	if entry.TextRun == nil || entry.Branch() != "" {
		return "", false
	}
	pattern := buildSentencePattern(entry)
	if pattern == nil {
		return "", false
	}
	retained := map[string]bool{}
	for _, run := range current.getTextRunsAt(entry) {
		for _, match := range pattern.FindAllStringSubmatch(run.Value, -1) {
			retained[numeral.ToTrueMinus(match[1])] = true
		}
	}
	was := ""
	for _, run := range old.getTextRunsAt(entry) {
		for _, match := range pattern.FindAllStringSubmatch(run.Value, -1) {
			switch text := numeral.ToTrueMinus(match[1]); {
			case text == entry.Value:
				return text, true
			case was == "" && !retained[text] && (entry.IsWord || numeral.ContainsNumber(text)):
				was = text
			}
		}
	}
	return was, was != ""
}

var sentenceEndPattern = regexp.MustCompile(`[.!?] `)

// buildSentencePattern returns a pattern for entry's sentence with a wildcard for each figure, which captures entry's.
// It returns nil if the sentence has no other words.
func buildSentencePattern(entry figure.Entry) *regexp.Regexp {
	const otherFigure, thisFigure = "\x00", "\x01"
	var b strings.Builder
	offset, last := 0, (*doc.Figure)(nil)
	for inline := range doc.Inlines(entry.TextRun) {
		switch n := inline.(type) {
		case *doc.LineBreak:
			b.WriteByte(' ')
			offset++
		case *doc.Text:
			switch {
			case !n.Figure.IsPrinted():
				b.WriteString(n.Value)
			case offset == entry.Offset:
				b.WriteString(thisFigure)
			case n.Figure != last:
				b.WriteString(otherFigure)
			}
			offset, last = offset+len(n.Value), n.Figure
		}
	}
	before, after, found := strings.Cut(b.String(), thisFigure)
	if ends := sentenceEndPattern.FindAllStringIndex(before, -1); ends != nil {
		before = before[ends[len(ends)-1][1]:]
	}
	end := "$"
	if at := sentenceEndPattern.FindStringIndex(after); at != nil {
		after = after[:at[0]+1]
	}
	if strings.HasSuffix(after, ".") || strings.HasSuffix(after, "!") || strings.HasSuffix(after, "?") {
		end = "(?: |$)"
	}
	if !found || !entry.InTable() && strings.Trim(before+after, otherFigure+" .") == "" {
		return nil
	}
	const wildcard = `(?:[^.!?]|[.!?]\S)+?`
	literal := func(text string) string { return strings.ReplaceAll(regexp.QuoteMeta(text), otherFigure, wildcard) }
	// A pattern that is too large gives nil.
	pattern, _ := regexp.Compile(`(?:^|[.!?] )` + literal(before) + `(` + wildcard + `)` + literal(after) + end)
	return pattern
}
