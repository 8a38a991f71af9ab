package linebreak

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Thai has no spaces between its words, and Unicode leaves its breaks to a
// dictionary. These rules break only where a syllable starts, and where that is
// most likely to start a word too.
var (
	// thaiWordStarts are common words, and the vowels that are written first in their syllable.
	thaiWordStarts = strings.Fields("เ แ โ ใ ไ การ ความ ที่ ของ จะ กับ หรือ ซึ่ง จาก คุณ ถ้า หาก ผู้ ต้อง ด้วย " +
		"อย่าง ว่า คือ สามารถ ทุก ตัว ทำ จึง ก็ อยู่ นี้ นั้น หนึ่ง ครั้ง")
	// thaiWordEnds are words that end in a short a, which otherwise ends a prefix.
	thaiWordEnds = strings.Fields("จะ และ เพราะ ชนะ ทักษะ ขณะ")
)

const thaiLetterSize = 3

func isThai(r rune) bool { return r >= 0x0E01 && r <= 0x0E4E }

// findThaiBreak returns the offset of the first break opportunity in text, or its length.
func findThaiBreak(text string) int {
	var previous rune
	for i, r := range text {
		if isThai(previous) && isThai(r) && i > thaiLetterSize && canBreakThai(text[:i], text[i:], previous) {
			return i
		}
		previous = r
	}
	return len(text)
}

func canBreakThai(before, after string, previous rune) bool {
	next, _ := utf8.DecodeRuneInString(after)
	starts := func(word string) bool { return strings.HasPrefix(after, word) }
	ends := func(word string) bool { return strings.HasSuffix(before, word) }
	switch {
	case previous >= 'เ' && previous <= 'ไ', next > 'ฮ' && (next < 'เ' || next > 'ไ'):
		return false // A vowel or mark is never separated from its consonant.
	case previous == 'ะ':
		return slices.ContainsFunc(thaiWordEnds, ends)
	}
	return previous == 'ๆ' || slices.ContainsFunc(thaiWordStarts, starts)
}
