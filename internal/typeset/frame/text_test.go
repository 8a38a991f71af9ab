package frame

import (
	"strings"
	"testing"

	"rulebook/internal/project/design"
	"rulebook/internal/typeset/font"
)

func TestBidirectionalRunsAreInVisualOrder(t *testing.T) {
	fonts, _ := font.NewSet(design.DefaultLook())
	// Capitals represent Hebrew letters, and each expected value is in visual order from the left.
	hebrew, latin := strings.NewReplacer("A", "א", "B", "ב", "C", "ג", "D", "ד"),
		strings.NewReplacer("א", "A", "ב", "B", "ג", "C", "ד", "D")
	for _, test := range []struct {
		rightToLeft    bool
		text, expected string
	}{
		{true, "AB 2d6 + 4 CD.", ".DC 2d6 + 4 BA"},
		{true, "AB −1 CD +2", "+2 DC −1 BA"},
		{true, "AB one two, CD", "DC ,one two BA"},
		{true, "all latin.", "all latin."},
		{true, "1.", ".1"},
		{false, "say AB CD now", "say DC BA now"},
		{false, "say AB 12 now", "say 12 BA now"},
		{false, "say AB 2d6 CD", "say BA 2d6 DC"},
		{false, "AB CD!", "!DC BA"},
	} {
		var actual strings.Builder
		for _, run := range (Text{Size: 10, RightToLeft: test.rightToLeft}).ShapeLine(fonts.Body.Font(false, false),
			hebrew.Replace(test.text)) {
			for _, word := range run.Words {
				for text := range word.Clusters() {
					actual.WriteString(latin.Replace(text))
				}
			}
		}
		if actual.String() != test.expected {
			t.Errorf("%q is ordered as %q, expected %q", test.text, &actual, test.expected)
		}
	}
}

func TestMirroringAGroupDoesNotFlipItsImages(t *testing.T) {
	group := Group{
		Transform: Scale(2, 2).Then(Translate(10, 0)),
		Items:     []Item{Image{Box: Box{X: 5, Width: 20, Height: 1}}},
	}
	mirrored := MirrorItem(group, 100).(Group)
	box := mirrored.Items[0].(Image).Box
	if actual := mirrored.Transform.Bounds(box); actual != (Box{X: 40, Width: 40, Height: 2}) ||
		mirrored.Transform.A != 2 {
		t.Errorf("the image is at %v, under %v", actual, mirrored.Transform)
	}
}
