package figure

import (
	"strings"
	"unicode"

	"rulebook/internal/doc"
	"rulebook/internal/numeral"
)

// collectBranch records the branch of an if whose condition depends on a rule. The branch's first words are its value.
func (c *collector) collectBranch(entry Entry, text *doc.Text) {
	words := strings.TrimLeftFunc(text.Value, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(",;:.()", r)
	})
	if c.seenBranches[text.Figure] || normalizeSpace(words) == "" {
		return
	}
	c.seenBranches[text.Figure] = true
	entry.Offset += len(text.Value) - len(words)
	entry.Origin, entry.Call, entry.Value, entry.Pos, entry.IsWord = doc.Computed, normalizeSpace(text.Figure.Call),
		truncateLabel(words), text.Pos, true
	c.recordFigure(entry)
}

// Branch returns the number of the branch that an if took, such as "2", or "" for a printed value. Rewording the branch
// does not change it.
func (e *Entry) Branch() string {
	if !strings.HasPrefix(e.Call, "if ") {
		return ""
	}
	return e.Call[strings.LastIndexByte(e.Call, ' ')+1:]
}

// classifyNotation returns a key that distinguishes the notations of one value: 4, +4, four, Four and fourth.
func classifyNotation(value string) string {
	var b strings.Builder
	for _, r := range value {
		if unicode.IsUpper(r) && b.Len() == 0 {
			b.WriteByte('A')
		} else if !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(" -+−.,", r) {
			b.WriteRune(r)
		}
	}
	b.WriteByte('|')
	last := ""
	for _, token := range numeral.Tokenize(strings.ToLower(value)) {
		last = token
	}
	switch {
	case strings.HasPrefix(value, "+") || strings.HasPrefix(value, numeral.Minus):
		b.WriteString("signed")
	case numeral.HasDigit(value):
		b.WriteString("digits")
	case numeral.ContainsNumber(last) && !numeral.IsNumberWord(last) && last != "one" && last != "zero":
		b.WriteString("ordinal")
	}
	return b.String()
}
