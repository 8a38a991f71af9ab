package errata

import (
	"strings"
	"unicode/utf8"

	"rulebook/internal/doc"
	"rulebook/internal/verify/figure"
)

// getQuote returns the words around a figure, so that a player can find it. A
// cell that holds little more than the figure needs none.
func getQuote(entry figure.Entry) string {
	words := excerptSentence(entry)
	if words == entry.Value || entry.InTable() && strings.Count(words, " ") <= strings.Count(entry.Value, " ")+1 {
		return ""
	}
	return words
}

func excerptSentence(entry figure.Entry) string {
	const wordsEachSide = 8
	text := doc.Plain(entry.TextRun)
	end := min(entry.Offset+len(strings.TrimSuffix(entry.Value, "…")), len(text))
	for end < len(text) && !utf8.RuneStart(text[end]) {
		end++
	}
	before, after := doc.SentenceAround(text, entry.Offset, end)
	after = strings.TrimSuffix(after, " ")
	if words := strings.Split(before, " "); len(words) > wordsEachSide+1 {
		before = "…" + strings.Join(words[len(words)-wordsEachSide-1:], " ")
	}
	if words := strings.SplitN(after, " ", wordsEachSide+2); len(words) > wordsEachSide+1 {
		after = strings.Join(words[:wordsEachSide+1], " ") + "…"
	}
	return normalizeSpace(before + text[entry.Offset:end] + after)
}

func normalizeSpace(text string) string { return strings.Join(strings.Fields(text), " ") }
