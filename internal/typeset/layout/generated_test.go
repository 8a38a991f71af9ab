package layout

import (
	"strings"
	"testing"

	"rulebook/internal/typeset/frame"
)

func TestCounters(t *testing.T) {
	const remainingHeights = "h2::before { counter-increment: n; content: '<' counter(n) '>' } "
	chapters := []string{
		"# A\n\n## a\n\n::: box\n## b\n:::\n\n## c {.skip}\n\nx",
		"# B\n\n## d\n\n1. e\n   1. f\n   1. g\n1. h\n\n![i](tall.png 'j'){width=1cm}\n\n[k]{.here}",
	}
	for stylesheet, expected := range map[string]string{
		remainingHeights + "h1 { counter-reset: n }":      "1 2 3 1",
		remainingHeights + "body { counter-reset: n 10 }": "11 12 13 14",
		remainingHeights: "1 1 1 1",
		remainingHeights +
			"body { counter-reset: n } .skip { display: none }": "1 2 3",
		remainingHeights +
			"body { counter-reset: n } .skip { counter-set: n 7 }": "1 2 8 9",
		"ol { counter-reset: n } " +
			"li::before { counter-increment: n 2; content: '<' counter(n, upper-roman) '>' }": "II II IV IV",
		"li::marker { content: '<' counter(list-item, lower-alpha) '>' }":                                    "a a b b",
		"article { counter-increment: n } h1::after { display: block; content: '<' counter(n) '>' }":         "1 2",
		"figure { counter-increment: n 5 } figcaption::before, .here::after { content: '<' counter(n) '>' }": "5 5",
		"body { counter-reset: n } h1 { counter-increment: n; string-set: s '<' counter(n) '>' } @page { " +
			"@bottom-center { content: string(s) } }": "1 2",
	} {
		var actual []string
		for _, run := range layOutStyled(t, stylesheet, chapters...).runs {
			if _, rest, found := strings.Cut(run.getText(), "<"); found {
				number, _, _ := strings.Cut(rest, ">")
				actual = append(actual, number)
			}
		}
		if strings.Join(actual, " ") != expected {
			t.Errorf("%s counts %v, expected %s", stylesheet, actual, expected)
		}
	}
}

func TestGeneratedIconsPrecedeTextAsArtifacts(t *testing.T) {
	for _, stylesheet := range []string{
		"li::before { content: url(tall.png) ' ' }", "ul { list-style-image: url(tall.png) }",
		"ul { list-style: square url(tall.png) }",
		"li::before { content: ''; display: inline-block; width: 1em; height: 1em; margin-right: 2pt; background: " +
			"url(tall.png) center / contain no-repeat }",
	} {
		r := layOutStyled(t, stylesheet, "- Rope\n- Salt")
		icons := filterItems[frame.Image](r.Pages[0])
		for _, group := range filterItems[frame.Group](r.Pages[0]) {
			icon := group.Items[0].(frame.Image)
			icons = append(icons, frame.Image{Box: group.Transform.Bounds(icon.Box)})
		}
		rope := r.findRun(t, "Rope")
		if len(icons) != 2 || len(r.findElements(frame.RoleFigure)) > 0 || len(r.diagnostics) > 0 {
			t.Fatalf("%s gives %d icons, and %q", stylesheet, len(icons), r.diagnostics)
		}
		if icon := icons[0]; icon.X+icon.Width > getInkBounds(rope).X || icon.Height > 1.3*rope.Size ||
			!isWithin(icon.Y+icon.Height/2, rope.Y-rope.Size/3, 2) {
			t.Errorf("%s puts the icon at %.1f, by a word at %.1f", stylesheet, icon.Box, getInkBounds(rope))
		}
	}
}

func TestInlineBoxHasItsSpecifiedWidth(t *testing.T) {
	r := layOutStyled(t, ".n { display: inline-block; width: 40pt; text-align: center; background: red }",
		"a [bb]{.n} c")
	words := r.findRun(t, "bb")
	if box := r.findEnclosingFill(t, words); !isWithin(box.Width, 40, 0.1) ||
		!isWithin(words.X+words.Width()/2, box.X+20, 0.1) {
		t.Errorf("the box is %.1f, around %.1f", box, getInkBounds(words))
	}
}

func TestATagIsNotBroken(t *testing.T) {
	for _, stylesheet := range []string{".tag { white-space: nowrap }", ".tag { display: inline-block }"} {
		r := layOutStyled(t, stylesheet, strings.Repeat("It is [slow on so-called land]{.tag} [and]{.tag} ",
			30)+"\n\n["+strings.Repeat("too long ", 30)+"]{.tag}")
		r.checkMargins(t)
		for _, run := range r.runs {
			if strings.Contains(run.getText(), "slow") != strings.Contains(run.getText(), "land") {
				t.Fatalf("%s: a line has only %q", stylesheet, run.getText())
			}
		}
	}
}

func TestTextWrapsBesideAnImageAfterARule(t *testing.T) {
	r := layOutStyled(t, "", "::: statblock\n![a](tall.png){.right height=4cm}\n\nKind\n\n---\n\nArmour\n:::")
	if image, armour := r.listImages()[0], r.findRun(t, "Armour"); armour.Y > image.Y+image.Height/2 {
		t.Errorf("the image is at %.0f, and the text after the rule at %.0f", image.Box, armour.Y)
	}
}
