package html

import (
	"strings"
	"testing"

	"rulebook/internal/project/design"
	"rulebook/templates/theme"
)

func TestEveryAccentReachesMinimumContrast(t *testing.T) {
	for rgb := range 16 * 16 * 16 {
		c := design.Color{R: uint8(rgb >> 8 * 17), G: uint8(rgb >> 4 & 15 * 17), B: uint8(rgb & 15 * 17)}
		for paper, minimum := range map[design.Color]float64{lightBackground: minLightContrast,
			darkBackground: minDarkContrast} {
			actual := ensureContrast(c, paper, minimum)
			switch {
			case c.Contrast(paper) >= minimum && actual != c:
				t.Fatalf("%s was legible on %s, but became %s", c.Hex(), paper.Hex(), actual.Hex())
			case actual != c && (actual.Contrast(paper) < minimum || actual.Contrast(paper) > minimum+0.5):
				t.Fatalf("%s became %s, with a contrast of %.2f on %s", c.Hex(), actual.Hex(), actual.Contrast(paper),
					paper.Hex())
			case c.R > c.G && actual.R < actual.G, c.G > c.B && actual.G < actual.B, c.B > c.R && actual.B < actual.R:
				t.Fatalf("%s changed its hue to %s", c.Hex(), actual.Hex())
			}
		}
	}
}

func TestBackgroundsMatchBaseCSS(t *testing.T) {
	expected := "--paper: light-dark(" + lightBackground.Hex() + ", " + darkBackground.Hex() + ")"
	if !strings.Contains(string(theme.ReadFiles()["base.css"]), expected) {
		t.Errorf("base.css lacks %s", expected)
	}
}

func TestFontsFollowTheLook(t *testing.T) {
	look := design.DefaultLook()
	look.Body, look.Heading = design.Family{Builtin: design.Sans}, design.Family{Regular: &design.File{}}
	for _, expected := range []string{"--font-body: " + fontStacks[design.Sans],
		"--font-heading: " + fontStacks[design.Sans]} {
		if !strings.Contains(formatLookProperties(look), expected) {
			t.Errorf("the styles lack %s", expected)
		}
	}
}
