package style

import (
	"math"
	"slices"

	"rulebook/internal/project/css"
	"rulebook/internal/typeset/frame"
)

const pointsPerPixel = float64(css.PointsPerInch) / css.PixelsPerInch

// BorderImage is an image sliced into nine regions, whose corners and edges form the border of a box.
type BorderImage struct {
	Source Image
	imageSlice
	// A unitless width or outset is a multiple of the border width.
	widths, outsets [4]quantity
	tileModes       [4]tileMode
}

// An imageSlice is the value of border-image-slice.
type imageSlice struct {
	// offsets are the distances from each side of the image, in pixels or as a Fraction.
	offsets     [4]Length
	fillsMiddle bool
}

// A tileMode is a value of border-image-repeat.
type tileMode uint8

const (
	tileStretch tileMode = iota
	tileRound
	tileRepeat
)

var (
	tileModes          = map[string]tileMode{"stretch": tileStretch, "round": tileRound, "repeat": tileRepeat}
	initialBorderImage = BorderImage{
		offsets: [4]Length(slices.Repeat([]Length{{Fraction: 1}}, 4)),
		widths:  [4]quantity(slices.Repeat([]quantity{{Length{Points: 1}, true}}, 4)),
	}
)

func parseImageSlice(b builder, values css.Values) (slice imageSlice, ok bool) {
	offsets := slices.DeleteFunc(slices.Clone(values), func(v css.Value) bool { return v.Keyword() == "fill" })
	slice.fillsMiddle = len(offsets) < len(values)
	slice.offsets, ok = newSidesParser(func(b builder, values css.Values) (Length, bool) {
		q, ok := parseBorderImageWidth(b, values)
		return q.Length, ok && (q.isUnitless || q.Points == 0) && !q.Auto
	})(b, offsets)
	return slice, ok
}

func parseBorderImageWidth(b builder, values css.Values) (quantity, bool) {
	if values.Keyword() == "auto" {
		return quantity{Length: auto}, true
	}
	q, ok := parseQuantity(b, values)
	return q, ok && q.Points >= 0 && q.Fraction >= 0
}

// A sliceSpan maps an interval of the image, in fractions of its size, to an interval of the page, in one axis.
type sliceSpan struct{ sourceStart, sourceSize, start, size float64 }

func (b *BorderImage) draw(box frame.Box, borders [4]Line) (items []frame.Item) {
	resolve := func(q quantity, side int, percentBase float64) float64 {
		if q.isUnitless {
			return q.Points * borders[side].Width
		}
		return q.Resolve(percentBase)
	}
	var insets, offsets, widths [4]float64
	for side := range insets {
		insets[side] = -resolve(b.outsets[side], side, 0)
	}
	box = InsetSides(box, insets)
	file := b.Source.File
	for side := range offsets {
		pixelCount := float64(max(1, [2]int{file.Height, file.Width}[side%2]))
		offsets[side] = min(1, b.offsets[side].Resolve(pixelCount)/pixelCount)
		if widths[side] = resolve(b.widths[side], side,
			[2]float64{box.Height, box.Width}[side%2]); b.widths[side].Auto {
			widths[side] = offsets[side] * pixelCount * pointsPerPixel
		}
	}
	shrinkRatio := min(1, box.Width/(widths[Left]+widths[Right]), box.Height/(widths[Top]+widths[Bottom]))
	sliceAxis := func(firstSide, lastSide int, start, size float64) [3]sliceSpan {
		first, last := shrinkRatio*widths[firstSide], shrinkRatio*widths[lastSide]
		return [3]sliceSpan{
			{0, offsets[firstSide], start, first},
			{offsets[firstSide], 1 - offsets[firstSide] - offsets[lastSide], start + first, size - first - last},
			{1 - offsets[lastSide], offsets[lastSide], start + size - last, last},
		}
	}
	columns, rows := sliceAxis(Left, Right, box.X, box.Width), sliceAxis(Top, Bottom, box.Y, box.Height)
	aspectRatio := float64(file.Width) / float64(max(1, file.Height))
	for r, row := range rows {
		for c, column := range columns {
			if r == 1 && c == 1 && !b.fillsMiddle ||
				min(row.sourceSize, row.size, column.sourceSize, column.size) <= 0 {
				continue
			}
			// Only the middle span of an axis is tiled, at the scale of the top or left edge if it is the center.
			modeX, modeY := [3]tileMode{1: b.tileModes[Top]}[c], [3]tileMode{1: b.tileModes[Right]}[r]
			spansX := column.tile(modeX, rows[r&2].imageSize()*aspectRatio)
			for _, spanY := range row.tile(modeY, columns[c&2].imageSize()/aspectRatio) {
				for _, spanX := range spansX {
					items = append(items, b.drawRegion(spanX, spanY))
				}
			}
		}
	}
	return items
}

// imageSize is the size that the complete image has at the span's scale.
func (s sliceSpan) imageSize() float64 { return s.size / s.sourceSize }

// tile divides the span into tiles whose scale gives the complete image the size imageSize. tileRound rescales them
// to an integer count; tileRepeat centers them and clips the first and last.
func (s sliceSpan) tile(mode tileMode, imageSize float64) (tiles []sliceSpan) {
	const maxTileCount = 100
	if isScaled := imageSize > 0; mode == tileStretch || !isScaled { // imageSize may be NaN.
		return []sliceSpan{s}
	}
	tileSize := max(s.sourceSize*imageSize, s.size/maxTileCount)
	count := 1 + 2*math.Ceil((s.size-tileSize)/2/tileSize)
	if mode == tileRound {
		count = max(math.Round(s.size/tileSize), 1)
		tileSize = s.size / count
	}
	for i := 0.0; i < count; i++ {
		origin := s.start + (s.size-count*tileSize)/2 + i*tileSize
		start, end := max(origin, s.start), min(origin+tileSize, s.start+s.size)
		if scale := s.sourceSize / tileSize; start < end {
			tiles = append(tiles, sliceSpan{s.sourceStart + (start-origin)*scale, (end - start) * scale, start,
				end - start})
		}
	}
	return tiles
}

func (b *BorderImage) drawRegion(x, y sliceSpan) frame.Item {
	// Regions overlap slightly. Otherwise viewers show seams between them.
	const overlap = 0.1
	image := frame.Box{Width: x.imageSize(), Height: y.imageSize()}
	image.X, image.Y = x.start-x.sourceStart*image.Width, y.start-y.sourceStart*image.Height
	visible := frame.Box{X: x.start, Y: y.start, Width: x.size, Height: y.size}
	return frame.Group{Clip: InsetBox(visible, -overlap).Outline(), Items: []frame.Item{b.Source.draw(image)}}
}
