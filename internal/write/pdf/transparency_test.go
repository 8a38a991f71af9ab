package pdf

import (
	"image"
	"math"
	"regexp"
	"slices"
	"testing"

	"rulebook/internal/project/design"
	"rulebook/internal/typeset/frame"
)

func getGrayLevel(page image.Image, x, y int) float64 {
	red, _, _, _ := page.At(x, y).RGBA()
	return float64(red >> 8)
}

func TestTranslucentTextBlendsWithItsBackground(t *testing.T) {
	t.Parallel()
	document := newTestDocument(1)
	gray := design.Color{R: 0x77, G: 0x77, B: 0x77}
	document.addItem(0, frame.Rect{Box: frame.Box{Width: 400, Height: 300}, Style: frame.NewFill(gray)})
	for i, transparency := range []float64{0.46, 0} {
		run := frame.Text{
			X: float64(200 * i), Y: 200, Face: document.font.Face(), Size: 200, Transparency: transparency,
		}
		document.addItem(0, run.WithText("█"))
	}
	page := rasterizeFirstPage(t, document.writePDF(t, taggedOptions))
	if translucent, opaque := getGrayLevel(page, 50, 150),
		getGrayLevel(page, 250, 150); math.Abs(translucent-0.46*0x77) > 2 || opaque != 0 {
		t.Errorf("the translucent run has the level %g, and the opaque one %g", translucent, opaque)
	}
}

func TestGroupsAndShadowsKeepTheStructure(t *testing.T) {
	t.Parallel()
	document := newTestDocument(2)
	newRun := func(y float64, text string, element *frame.Element) frame.Item {
		run := frame.Text{X: 20, Y: y, Face: document.font.Face(), Size: 10, Element: element}
		run.Shadows = &frame.TextShadows{{X: 1, Y: 1, Blur: 2}}
		return run.WithText(text)
	}
	for _, page := range document.Pages {
		paragraph := document.Root.Add(frame.RoleParagraph)
		link := frame.Link{Box: frame.Box{X: 20, Y: 50, Width: 20, Height: 10}, URL: "https://example.com/"}
		link.Element = paragraph.Add(frame.RoleLink)
		items := frame.Group{BlendMode: "multiply"}.Wrap([]frame.Item{newRun(60, "nested", link.Element), link})
		items = append([]frame.Item{newRun(40, "faded", paragraph)}, items...)
		items = append(frame.Group{Transparency: 0.5}.Wrap(items), newRun(80, "moved", paragraph))
		items = append([]frame.Item{newRun(20, "first", paragraph)},
			frame.Group{Transform: frame.Translate(9, 0)}.Wrap(items)...)
		page.Items = slices.Concat(items, []frame.Item{newRun(100, "last", paragraph)})
	}
	path := document.writePDF(t, taggedOptions)
	const expected = "first faded nested moved last"
	if actual := collapseSpaces(extractText(t, path)); actual != expected+" "+expected {
		t.Errorf("the text is %q", actual)
	}
	structure := runProgram(t, "qpdf", "--json", path)
	if count := len(regexp.MustCompile(`"/Stm": `).FindAllString(structure, -1)); count != 4 {
		t.Errorf("the structure tree has %d references into form XObjects, expected 4", count)
	}
	t.Run("veraPDF", func(t *testing.T) {
		for _, violations := range findViolations(t, []string{path}) {
			t.Error(violations)
		}
	})
}
