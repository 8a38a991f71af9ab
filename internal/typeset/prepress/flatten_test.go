package prepress

import (
	"math/rand/v2"
	"slices"
	"testing"

	"rulebook/internal/project/design"
	"rulebook/internal/typeset/font"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/raster"
)

var pageBox = frame.Box{Width: 100, Height: 100}

// flattenPages flattens pages of items at one pixel per point.
func flattenPages(t *testing.T, pages ...[]frame.Item) (*frame.Document, *flattener) {
	t.Helper()
	d := &frame.Document{}
	for _, items := range pages {
		d.Pages = append(d.Pages, &frame.Page{Width: pageBox.Width, Height: pageBox.Height, Items: items})
	}
	f := &flattener{document: d, renderer: raster.NewRenderer(d), pixelsPerPoint: 1, hasExactInks: design.Color.IsGray}
	if _, err := f.flatten(); err != nil {
		t.Fatal(err)
	}
	return d, f
}

func newRect(box frame.Box, color design.Color, transparency float64) frame.Rect {
	return frame.Rect{Box: box, Style: frame.ShapeStyle{Filled: true, Fill: color, Transparency: transparency}}
}

func generateItems(random *rand.Rand, depth int) (items []frame.Item) {
	for range 1 + random.IntN(8) {
		box := frame.Box{X: float64(random.IntN(90) - 5), Y: float64(random.IntN(90) - 5)}
		box.Width, box.Height = float64(1+random.IntN(50)), float64(1+random.IntN(50))
		color := design.Color{R: uint8(random.IntN(3) * 120), G: uint8(random.IntN(3) * 120), B: 120}
		switch kind := random.IntN(8); {
		case depth == 0 || kind < 5:
			items = append(items, newRect(box, color, float64(kind%2)*0.6))
		case kind == 5:
			items = append(items, frame.Group{
				Transform: frame.Translate(7, -3), Clip: box.Outline(), Items: generateItems(random, depth-1),
			})
		default:
			items = append(items, frame.Group{
				Transparency: 0.3, BlendMode: "multiply", Items: generateItems(random, depth-1),
			})
		}
	}
	return items
}

func TestFlatteningPreservesEveryPixel(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(5, 6))
	for caseIndex := range 100 {
		items := generateItems(random, 2)
		d, f := flattenPages(t, items)
		expected, _ := f.renderer.Render(items, pageBox, 1)
		actual, err := f.renderer.Render(d.Pages[0].Items, pageBox, 1)
		if err != nil || f.hasTransparency(d.Pages[0].Items...) || !slices.Equal(actual.Pix, expected.Pix) {
			t.Fatalf("trial %d has transparency, or other pixels: %v", caseIndex, err)
		}
	}
}

func TestOnlyTheTransparentRegionIsRasterizedAndOnce(t *testing.T) {
	t.Parallel()
	items := []frame.Item{
		newRect(pageBox, design.Color{R: 200}, 0), newRect(frame.Box{X: 10, Y: 10, Width: 20, Height: 8}, white, 0.5),
	}
	d, _ := flattenPages(t, items, items)
	first, second := d.Pages[0].Items[1].(frame.Image), d.Pages[1].Items[1].(frame.Image)
	if first.Asset != second.Asset || first.Box != (frame.Box{X: 9, Y: 9, Width: 22, Height: 10}) {
		t.Errorf("the patches are %+v and %+v", first, second)
	}
}

func TestTextStaysAboveAllButAStrongOverlay(t *testing.T) {
	t.Parallel()
	fonts, _ := font.NewSet(design.DefaultLook())
	text := frame.Text{X: 20, Y: 50, Size: 10}.ShapeLine(fonts.Body.Font(false, false), "Words")[0]
	watermark := frame.Text{X: 10, Y: 70, Size: 60, Transparency: 0.9}.ShapeLine(fonts.Body.Font(false, false), "W")[0]
	for name, test := range map[string]struct {
		overlay frame.Item
		isAbove bool
	}{
		"faint": {newRect(pageBox, white, 0.9), true}, "strong": {newRect(pageBox, white, 0.3), false},
		"watermark": {watermark, true},
	} {
		d, _ := flattenPages(t, []frame.Item{text, test.overlay})
		items := d.Pages[0].Items
		if last, isText := items[len(items)-1].(frame.Text); len(items) != 2 ||
			(isText && last.Text == "Words") != test.isAbove {
			t.Errorf("under a %s overlay, the page has %+v", name, items)
		}
	}
}
