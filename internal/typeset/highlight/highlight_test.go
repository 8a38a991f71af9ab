package highlight

import (
	"math"
	"slices"
	"strings"
	"testing"

	"rulebook/internal/project/design"
)

func TestTokens(t *testing.T) {
	actual := Tokenize("go", "func f() { return \"a\", 1 } // c")
	for _, expected := range []Token{
		{Keyword, "func"}, {Name, "f"}, {String, `"a"`}, {Number, "1"}, {Comment, "// c"},
	} {
		if !slices.Contains(actual, expected) {
			t.Errorf("%v lacks %v", actual, expected)
		}
	}
}

func TestTokensJoinToTheCode(t *testing.T) {
	for _, lang := range []string{"", "go", "JS", "toml", "yaml", "sh", "markdown", "rust,ignore", "no such language"} {
		for _, code := range []string{"", "x", "a = \"é\n\t# 龍 `\r\n{{ 1 }}\n\n", strings.Repeat("1 ", maxSize)} {
			var joined strings.Builder
			for _, token := range Tokenize(lang, code) {
				joined.WriteString(token.Text)
			}
			if joined.String() != code {
				t.Errorf("%s: %.40q became %.40q", lang, code, joined.String())
			}
		}
	}
}

func TestColorsMeetWCAG(t *testing.T) {
	darkestLight, lightestDark := design.Color{R: 0xe8, G: 0xe8, B: 0xe8}, design.Color{R: 0x30, G: 0x30, B: 0x30}
	for class := Plain; class <= Comment; class++ {
		if light, dark := computeContrast(darkestLight, class.Light()),
			computeContrast(class.Dark(), lightestDark); light < 4.5 || dark < 4.5 {
			t.Errorf("%q has contrasts of %.1f and %.1f", class.CSSClass(), light, dark)
		}
	}
}

func computeContrast(lighter, darker design.Color) float64 {
	linear := func(c uint8) float64 { return math.Pow((float64(c)/255+0.055)/1.055, 2.4) }
	luminance := func(c design.Color) float64 { return 0.2126*linear(c.R) + 0.7152*linear(c.G) + 0.0722*linear(c.B) }
	return (luminance(lighter) + 0.05) / (luminance(darker) + 0.05)
}
