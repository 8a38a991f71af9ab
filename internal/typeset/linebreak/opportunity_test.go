package linebreak

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rivo/uniseg"
)

func TestSegments(t *testing.T) {
	for text, expected := range map[string]string{
		"Roll  two dice.":        "Roll_|two_|dice.",
		"well-known and/or":      "well-|known_|and/|or",
		"10\u00A0feet (or more)": "10\u00A0feet_|(or_|more)",
		"cus\u00ADto\u00ADdian":  "cus~|to~|dian",
		"end\u00AD of\u00AD":     "end_|of",
		"11–20 or −5, 2d6+3":     "11–20_|or_|−5,_|2d6+3",
		"so—and — then":          "so—|and_|—_|then",
		"one \ntwo":              "one_$|two",
		"「成功」です。":                "「成|功」|で|す。",
		"quoi ? rien":            "quoi ?_|rien",
	} {
		var actual []string
		for s := range Segments(text) {
			marks := map[bool]string{true: "_"}[s.Space] + map[bool]string{true: "~"}[s.Hyphen] +
				map[bool]string{true: "$"}[s.Mandatory]
			actual = append(actual, text[s.Start:s.End]+marks)
		}
		if strings.Join(actual, "|") != expected {
			t.Errorf("%q gives %q, expected %q", text, strings.Join(actual, "|"), expected)
		}
	}
}

func TestSegmentsMatchTheFullRules(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	alphabet := []rune("abcdeZ019     .,;:!?()-/’“”é+%字")
	for range 20_000 {
		runes := make([]rune, 1+random.IntN(12))
		for i := range runes {
			runes[i] = alphabet[random.IntN(len(alphabet))]
		}
		text := string(runes)
		var actual, expected []int
		for s := range Segments(text) {
			actual = append(actual, s.Next)
		}
		for rest, state := text, -1; rest != ""; {
			_, rest, _, state = uniseg.FirstLineSegmentInString(rest, state)
			expected = append(expected, len(text)-len(rest))
		}
		if !slices.Equal(actual, expected) {
			t.Fatalf("%q breaks at %v, expected %v", text, actual, expected)
		}
	}
}

func TestCharactersKeepAccentsWithTheirLetters(t *testing.T) {
	actual := slices.Collect(Characters("q\u0301a"))
	if expected := []string{"q\u0301", "a"}; !slices.Equal(actual, expected) {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}
