package figure

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/numeral"
)

// CodeTyped is the code of a typed number in a strict document.
const CodeTyped = "typed-number"

// ReportTypedNumbers reports each typed number.
func (inv Inventory) ReportTypedNumbers() (diagnostics diag.List) {
	for _, entry := range inv.Typed {
		diagnostic := diag.Errorf(entry.Pos,
			"%s is typed, so no rule vouches for it; print it from a rule, or mark it with given or literal",
			entry.Value)
		if entry.Call != "" {
			diagnostic = diag.Errorf(entry.Pos,
				"this prints %s, which holds a number that reaches no rule; take it from a rule, or mark it with "+
					"given or literal", entry.Value)
		}
		diagnostics.Add(diagnostic.WithCode(CodeTyped))
	}
	return diagnostics
}

// collectTypedValue collects a value that a template printed but no rule computed. Options.Literals apply to it too.
func (c *collector) collectTypedValue(entry Entry) {
	typed, literals := len(c.inventory.Typed), len(c.inventory.Literals)
	c.collectTyped(entry, false)
	isSpelledOut := len(c.inventory.Literals) == literals && numeral.ContainsNumber(entry.Value)
	if len(c.inventory.Typed) > typed || isSpelledOut {
		c.inventory.Typed = append(c.inventory.Typed[:typed], entry)
	}
}

// collectTyped collects the numbers in text.Value. If isVerbatim is set, each gets its own source position.
func (c *collector) collectTyped(text Entry, isVerbatim bool) {
	if c.FiguresOnly || !c.Words && !numeral.HasDigit(text.Value) {
		return
	}
	pos, posOffset, literalEnd := text.Pos, 0, 0
	for start, token := range numeral.Tokenize(text.Value) {
		if start < literalEnd || !numeral.HasDigit(token) && (!c.Words || !numeral.IsNumberWord(token)) {
			continue
		}
		entry, list := text, &c.inventory.Typed
		from, end := includeSign(text.Value, start), start+len(token)
		if literalFrom, literalTo, ok := c.findLiteral(text.Value, start, token); ok {
			from, end, literalEnd = literalFrom, literalTo, literalTo
			entry.Origin, list = doc.Literal, &c.inventory.Literals
		}
		if isVerbatim && from >= posOffset {
			pos, posOffset = pos.After(text.Value[posOffset:from]), from
		}
		entry.Value, entry.Pos = text.Value[from:end], pos
		entry.Offset += from
		*list = append(*list, entry)
	}
}

func includeSign(text string, start int) int {
	sign, size := utf8.DecodeLastRuneInString(text[:start])
	if strings.ContainsRune("+-−±", sign) && !endsInWord(text[:start-size]) {
		return start - size
	}
	return start
}

// findLiteral finds a literal that covers the token at start, in whole words.
func (c *collector) findLiteral(text string, start int, token string) (from, end int, ok bool) {
	for _, literal := range c.Literals {
		for offset, word := range numeral.Tokenize(literal) {
			from, end = start-offset, start-offset+len(literal)
			if !strings.EqualFold(word, token) || from < 0 || end > len(text) ||
				!strings.EqualFold(text[from:end], literal) {
				continue
			}
			if next, _ := utf8.DecodeRuneInString(text[end:]); !endsInWord(text[:from]) && !isWordPart(next) {
				return from, end, true
			}
		}
	}
	return 0, 0, false
}

func endsInWord(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return isWordPart(last)
}

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }
