package linebreak

import (
	"strings"
	"testing"
)

func TestIsNonBreaking(t *testing.T) {
	// A tilde marks a non-breaking space.
	for _, expected := range []string{
		"deals 11~(2d6~+~4) damage at DC~15.", "(AC~12) 2d6~+4 or d20~−~1d4 and 3W6~×~10", "50%~+~10",
		"level 3 (see 4) a + b", "rolls 3 +2 times", "A 3 or ARMOUR 3", "2 dogs and 3 d6", "page 4 - the end",
	} {
		text := strings.ReplaceAll(expected, "~", " ")
		actual := []byte(text)
		for i := range actual {
			if text[i] == ' ' && IsNonBreaking(text[:i], text[i+1:]) {
				actual[i] = '~'
			}
		}
		if string(actual) != expected {
			t.Errorf("got %q, expected %q", actual, expected)
		}
	}
}

func TestThaiBreaksBetweenWords(t *testing.T) {
	for _, expected := range []string{
		"เมื่อ|คุณ|โจมตีศัตรู|ให้ทอยลูก|เต๋า", "ประเทศ|ไทย|และ|การ|โจมตี|จะ|สำ|เร็จ", "ช้าๆ|หน่อย |เพราะ|ที่นี่",
	} {
		text := strings.ReplaceAll(expected, "|", "")
		var parts []string
		for segment := range Segments(text) {
			parts = append(parts, text[segment.Start:segment.Next])
		}
		if actual := strings.Join(parts, "|"); actual != expected {
			t.Errorf("got %q, expected %q", actual, expected)
		}
	}
}
