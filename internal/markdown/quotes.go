package markdown

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rulebook/internal/doc"
	"rulebook/internal/locale"
	"rulebook/internal/markdown/syntax"
	"rulebook/internal/source"
)

// quoteState describes the text before a straight quote.
type quoteState struct {
	// last is the last rune so far, or 0.
	last                       rune
	isSingleOpen, isDoubleOpen bool
}

// curlQuote returns the typographic form of quote, which is between the rune before and the text following.
func (q *quoteState) curlQuote(l locale.Locale, quote byte, before rune, remainingText string) string {
	const maxWordLength = 16
	word := source.Unmask(remainingText[:min(len(remainingText), maxWordLength)])
	after, _ := utf8.DecodeRuneInString(word)
	marks := l.Quotes()
	isOpen, pair, prime := &q.isDoubleOpen, marks.Double, "″"
	if quote == '\'' {
		isOpen, pair, prime = &q.isSingleOpen, marks.Single, "′"
	}
	// In some languages one mark both opens and closes, or closes one level and opens another.
	followsOpener := func(pair [2]string, isPairOpen bool) bool {
		return strings.HasSuffix(pair[0], string(before)) && (pair[0] != pair[1] || isPairOpen && !*isOpen)
	}
	startsWord := before == 0 || unicode.IsSpace(before) || strings.ContainsRune("([{", before) ||
		followsOpener(marks.Double, q.isDoubleOpen) || followsOpener(marks.Single, q.isSingleOpen)
	followsPause := !*isOpen && (strings.ContainsRune("-–—/=:", before) || quote == '"' && syntax.IsCJK(before))
	switch {
	case quote == '\'' && (startsWord && isElision(word) || !startsWord && !followsPause && unicode.IsLetter(after)):
		return "’"
	case quote == '"' && !*isOpen && l.Language() == "he" && unicode.IsLetter(before) && unicode.IsLetter(after):
		return "״" // This marks an abbreviation.
	case (startsWord || followsPause) && word != "" && !unicode.IsSpace(after):
		*isOpen = true
		return pair[0]
	case unicode.IsNumber(before) && (!*isOpen || hasLaterCloser(quote, remainingText)):
		return prime
	case !*isOpen && quote == '\'':
		return "’"
	}
	*isOpen = false
	return pair[1]
}

// hasLaterCloser reports whether the next quote in the paragraph that following starts can only close a quotation.
// It skips primes and apostrophes.
func hasLaterCloser(quote byte, remainingText string) bool {
	const maxDistance = 2000
	remainingText = source.Unmask(remainingText[:min(len(remainingText), maxDistance)])
	for _, separator := range []string{"\n\n", "|", "\n- ", "\n* ", "\n#"} {
		remainingText, _, _ = strings.Cut(remainingText, separator)
	}
	for i := range len(remainingText) {
		if remainingText[i] != quote {
			continue
		}
		before, size := utf8.DecodeLastRuneInString(remainingText[:i])
		after, _ := utf8.DecodeRuneInString(remainingText[i+1:])
		isApostrophe := quote == '\'' && unicode.IsLetter(before) && (before == 's' || unicode.IsLetter(after))
		if isApostrophe || unicode.IsNumber(before) {
			continue
		}
		return size == 0 || !unicode.IsSpace(before) && !strings.ContainsRune(`([{=\`, before) &&
			!unicode.IsLetter(after) && !unicode.IsNumber(after)
	}
	return false
}

// CurlQuotes applies the typography of a chapter to line, a plain text such as a title.
func CurlQuotes(l locale.Locale, line string) string {
	var q quoteState
	var curled strings.Builder
	for i, r := range line {
		form := string(r)
		if r == '"' || r == '\'' {
			form = q.curlQuote(l, line[i], q.last, line[i+1:])
		}
		curled.WriteString(form)
		q.last, _ = utf8.DecodeLastRuneInString(form)
	}
	return doc.Plain(spacePunctuation(l, []doc.Inline{&doc.Text{Value: curled.String()}}))
}

// isElision reports whether s starts with a word whose first letters an apostrophe replaces: 'tis, '90s.
func isElision(s string) bool {
	word, _ := syntax.CutWhile(strings.ToLower(s), syntax.IsNameRune)
	isDecade := len(word) == 3 && unicode.IsDigit(rune(word[0])) && word[1:] == "0s"
	return isDecade || slices.Contains([]string{"tis", "twas", "em", "til", "n"}, word)
}
