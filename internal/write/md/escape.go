package md

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const asciiPunctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"

// escapableBytes holds the bytes that need a backslash in some contexts.
var escapableBytes = [256]bool{
	'\\': true, '`': true, '"': true, '\'': true, '*': true, '_': true, '~': true, '[': true, ']': true, '(': true,
	'<': true, '&': true, '!': true, '-': true, '.': true, ':': true, '@': true, '#': true, '{': true, '$': true,
}

// escapeToken returns the ith token's text with a backslash only where the text
// would otherwise be read as markup, or changed by smart punctuation.
func (p *inlineWriter) escapeToken(i int) string {
	t := textEscaper{value: p.tokens[i].value, before: p.getRuneBefore(i), after: p.getRuneAfter(i),
		inLabel: p.tokens[i].inLabel, context: p.context, dollarCount: p.dollarCount}
	t.trimEdges()
	marker := -1
	if t.before == '\n' && p.context <= inTerm {
		marker = findBlockMarker(t.value)
	}
	var b strings.Builder
	copied := 0
	for offset := 0; offset < len(t.value); offset++ {
		if offset != marker && !escapableBytes[t.value[offset]] {
			continue
		}
		if t.value[offset] == '$' && t.dollarCount > 1 && mayCloseMath(t.value[offset+1:]) && p.dollarsWritten > 0 {
			// GitHub detects math after it has processed backslashes.
			b.WriteString(t.value[copied:offset] + `<span>\$</span>`)
			copied = offset + 1
			continue
		} else if t.value[offset] == '$' {
			p.dollarsWritten++
		}
		length, needed := t.needsEscape(offset)
		for end := offset + length; offset < end; offset++ {
			if needed || offset == marker {
				b.WriteString(t.value[copied:offset])
				b.WriteByte('\\')
				copied, needed = offset, true
			}
		}
		offset--
	}
	if b.Len() == 0 {
		return t.prefix + t.value + t.suffix
	}
	return t.prefix + b.String() + t.value[copied:] + t.suffix
}

// textEscaper is a run of plain text with the context that determines its escapes.
type textEscaper struct {
	value         string
	before, after rune
	inLabel       bool
	context       inlineContext
	dollarCount   int
	// prefix and suffix are the character references for tabs at the ends of a line.
	prefix, suffix string
}

// trimEdges drops spaces at a line's ends, where they would be markup.
func (t *textEscaper) trimEdges() {
	if t.before == '\n' {
		t.value = strings.TrimLeft(t.value, " ")
		if rest, ok := strings.CutPrefix(t.value, "\t"); ok {
			t.value, t.prefix, t.before = rest, "&#9;", ';'
		}
	}
	if t.after == '\n' || t.after == '\\' {
		t.value = strings.TrimRight(t.value, " ")
		if rest, ok := strings.CutSuffix(t.value, "\t"); ok {
			t.value, t.suffix, t.after = rest, "&#9;", '&'
		}
	}
}

// needsEscape returns the length of the punctuation run at value[offset], and whether it must be escaped.
func (t *textEscaper) needsEscape(offset int) (length int, needed bool) {
	delimiter, rest := t.value[offset], t.value[offset+1:]
	length = 1
	if strings.IndexByte("*_~-.#", delimiter) >= 0 {
		rest = strings.TrimLeft(rest, string(delimiter))
		length = len(t.value) - offset - len(rest)
	}
	previous, next := t.before, t.after
	if offset > 0 {
		previous, _ = utf8.DecodeLastRuneInString(t.value[:offset])
	}
	if rest != "" {
		next, _ = utf8.DecodeRuneInString(rest)
	}
	switch delimiter {
	case '$':
		needed = t.dollarCount > 1
	case '`', '"', '\'':
		needed = true
	case '\\':
		needed = rest == "" || strings.ContainsRune(asciiPunctuation, next)
	case '*', '~', '_':
		isSpaced := unicode.IsSpace(previous) && unicode.IsSpace(next)
		needed = !isSpaced && (delimiter != '_' || !isWordRune(previous) || !isWordRune(next))
	case '[':
		needed = t.inLabel || next == '^'
	case ']':
		needed = t.inLabel || next == '(' || next == '['
	case '(':
		needed = offset == 0 && previous == ']'
	case '!':
		needed = rest == "" && next == '['
	case '<':
		needed = next != ' '
	case '&':
		needed = startsEntity(rest)
	case '-':
		needed = length == 2 || length == 3
	case '.':
		needed = length == 3 || !t.inLabel && strings.HasSuffix(t.value[:offset], "www")
	case ':':
		needed = offset == 0 && previous == ']' || !t.inLabel && strings.HasPrefix(rest, "//")
	case '@':
		needed = !t.inLabel && !unicode.IsSpace(previous) && isWordRune(next)
	case '#':
		needed = t.context == inHeading && next == '\n' && unicode.IsSpace(previous)
	case '{':
		inner, _, _ := strings.Cut(strings.TrimLeft(rest, " "), "}")
		needed = inner != "" && (strings.IndexByte("#.:-", inner[0]) >= 0 || strings.Contains(inner, "="))
	}
	return length, needed
}

// mayCloseMath reports whether a $ before rest could end a math span. A $ before a price cannot.
func mayCloseMath(rest string) bool {
	next, _ := utf8.DecodeRuneInString(rest)
	return !isWordRune(next)
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// startsEntity reports whether s could end a character reference after &.
func startsEntity(s string) bool {
	after := strings.TrimLeftFunc(strings.TrimPrefix(s, "#"), isWordRune)
	return len(after) < len(s) && strings.HasPrefix(after, ";")
}

// findBlockMarker returns the index of the character that would make line start a block other than a paragraph, or -1.
func findBlockMarker(line string) int {
	if line == "" {
		return -1
	}
	endsAt := func(i int) bool { return i == len(line) || line[i] == ' ' || line[i] == '\t' }
	run := len(line) - len(strings.TrimLeft(line, line[:1]))
	digits := len(line) - len(strings.TrimLeft(line, "0123456789"))
	switch first := line[0]; {
	case strings.IndexByte(`>|[\`, first) >= 0, strings.HasPrefix(line, ":::"), strings.HasPrefix(line, "!!! "),
		strings.HasPrefix(line, "???"),
		strings.IndexByte("#-+*_=:~", first) >= 0 && endsAt(run),
		strings.Trim(line, "-|: \t") == "":
		return 0
	case 0 < digits && digits < len(line) && (line[digits] == '.' || line[digits] == ')') && endsAt(digits+1):
		return digits
	case len(line) > 1 && strings.IndexByte("aAiI", first) >= 0 && (line[1] == '.' || line[1] == ')') && endsAt(2):
		return 1
	case strings.HasPrefix(line, "Table:"):
		return len("Table")
	}
	return -1
}

// escapeAttribute escapes a link's destination or title, or a code block's language.
func escapeAttribute(s, delimiters string) string {
	var b strings.Builder
	for i := range len(s) {
		switch c := s[i]; {
		case c == '\n' || c == '\r':
			b.WriteString("&#10;")
		case c == '\\', c == '&' && startsEntity(s[i+1:]), strings.IndexByte(delimiters, c) >= 0:
			b.Write([]byte{'\\', c})
		default:
			b.WriteByte(c)
		}
	}
	return b.String()
}
