package style

import (
	"image/color"
	"slices"

	"rulebook/internal/project/css"
	"rulebook/internal/typeset/frame"
)

// Box holds the size and decoration of an element. Sizes include its padding and borders.
type Box struct {
	Margin, Padding              [4]Length
	Width, MinWidth, MaxWidth    Length
	Height, MinHeight, MaxHeight Length
	// AspectRatio is width divided by height, or 0 for auto.
	AspectRatio float64
	Border      [4]Line
	// Radii start at the top left corner.
	Radii         [4]Length
	Outline       Line
	OutlineOffset float64
	Background    Background
	BorderImage   BorderImage
	Shadows       []Shadow
}

// Line is a border, an outline or a column rule. Its Width is 0 if there is none.
type Line struct {
	Width float64
	// Kind is "solid", "double", "dashed" or "dotted".
	Kind          string
	Color         color.NRGBA
	declaredColor optionalColor
}

// An optionalColor that is not set stands for currentColor.
type optionalColor struct {
	color.NRGBA
	isSet bool
}

// Shadow is one value of box-shadow.
type Shadow struct {
	X, Y, Blur, Spread float64
	Color              color.NRGBA
}

var (
	lineWidths = map[string]float64{"thin": 0.75, "medium": 2.25, "thick": 3.75}
	lineKinds  = map[string]string{
		"none": "", "hidden": "", "solid": "solid", "double": "double", "dashed": "dashed", "dotted": "dotted",
	}
	initialLine = Line{Width: lineWidths["medium"]}
	initialBox  = Box{
		Width: auto, MinWidth: auto, MaxWidth: auto, Height: auto, MinHeight: auto, MaxHeight: auto,
		Border:  [4]Line{initialLine, initialLine, initialLine, initialLine},
		Outline: initialLine, BorderImage: initialBorderImage,
	}
)

func parseOptionalColor(b builder, values css.Values) (optionalColor, bool) {
	parsed, ok := parseColor(b, values)
	return optionalColor{parsed, true}, ok
}

func parseBoxShadow(b builder, values css.Values) (Shadow, bool) {
	const maxLengthCount = 4
	return parseShadow(b, values, maxLengthCount)
}

// parseShadow parses 2 to maxLengthCount lengths, with an optional color before or after them.
func parseShadow(b builder, values css.Values, maxLengthCount int) (Shadow, bool) {
	shadow := Shadow{Color: b.textColor}
	if parsed, ok := parseColor(b, values[:1]); ok {
		shadow.Color, values = parsed, values[1:]
	} else if parsed, ok := parseColor(b, values[len(values)-1:]); ok {
		shadow.Color, values = parsed, values[:len(values)-1]
	}
	lengths, ok := newSequenceParser(parsePoints)(b, values)
	ok = ok && len(lengths) >= 2 && len(lengths) <= maxLengthCount
	lengths = append(lengths, 0, 0, 0, 0)
	shadow.X, shadow.Y, shadow.Blur, shadow.Spread = lengths[0], lengths[1], lengths[2], lengths[3]
	return shadow, ok && shadow.Blur >= 0
}

// resolve computes the line's used Color and Width.
func (l *Line) resolve(textColor color.NRGBA) {
	if l.Color = textColor; l.declaredColor.isSet {
		l.Color = l.declaredColor.NRGBA
	}
	if l.Kind == "" {
		l.Width = 0
	}
}

// ComputeEdges returns the sum of the border and padding on each side. Percentages refer to containerWidth.
func (b *Box) ComputeEdges(containerWidth float64) (edges [4]float64) {
	for side := range edges {
		edges[side] = b.Border[side].Width + max(0, b.Padding[side].Resolve(containerWidth))
	}
	return edges
}

func (b *Box) getBorderWidths() [4]float64 {
	return [4]float64{b.Border[Top].Width, b.Border[Right].Width, b.Border[Bottom].Width, b.Border[Left].Width}
}

// HasBorder reports whether the box has a border or a border image.
func (b *Box) HasBorder() bool {
	return b.getBorderWidths() != [4]float64{} || b.BorderImage.Source.File != nil
}

// HasDecoration reports whether Draw paints anything.
func (b *Box) HasDecoration() bool {
	return b.HasBorder() || b.Outline.Width > 0 || b.Background.Color.A > 0 || len(b.Background.Images) > 0 ||
		len(b.Shadows) > 0
}

// Draw returns the shadows, background, borders and outline for the border box box. All of them are artifacts.
func (b *Box) Draw(box frame.Box) []frame.Item {
	var items []frame.Item
	for _, shadow := range slices.Backward(b.Shadows) {
		items = append(items, b.drawShadow(box, shadow))
	}
	items = append(items, b.drawFill(box, 0, b.Background.Color)...)
	items = append(items, b.clipItems(box, b.Background.draw(InsetSides(box, b.getBorderWidths()), box))...)
	if b.BorderImage.Source.File != nil {
		items = append(items, b.BorderImage.draw(box, b.Border)...)
	} else {
		items = append(items, b.drawBorders(box)...)
	}
	return append(items, b.drawPerimeter(box, -b.OutlineOffset-b.Outline.Width, b.Outline)...)
}

// DrawImage returns image with the box's decoration and effects. image.Box is the border box. Unless object-fit is
// declared, the image covers the content box.
func (s *Style) DrawImage(image frame.Image) []frame.Item {
	const epsilon = 1e-6
	box, edges := image.Box, s.ComputeEdges(image.Width)
	content := InsetSides(box, edges)
	if content.Width <= 0 || content.Height <= 0 {
		content, edges = box, [4]float64{}
	}
	width, height := image.Asset.Size()
	if fitted := s.FitImage(content, width, height, ObjectFitCover); s.ObjectFit != ObjectFitUnset || content != box ||
		max(fitted.Width-box.Width, fitted.Height-box.Height) > epsilon {
		image.Box = fitted
	}
	var item frame.Item = image
	if union := image.Union(content); s.hasRoundedCorners() ||
		union.Width+union.Height > content.Width+content.Height+epsilon {
		clip := s.computeOutline(InsetBox(content, -edges[Top]), edges[Top])
		item = frame.Group{Clip: clip, Items: []frame.Item{image}, Element: image.Element}
	}
	return s.ApplyEffects(box, append(s.Draw(box), item))
}

// InsetBox moves every side of box inward by distance.
func InsetBox(box frame.Box, distance float64) frame.Box {
	return InsetSides(box, [4]float64{distance, distance, distance, distance})
}

// InsetSides moves each side of box inward by its element of distances.
func InsetSides(box frame.Box, distances [4]float64) frame.Box {
	return frame.Box{
		X: box.X + distances[Left], Width: box.Width - distances[Left] - distances[Right],
		Y: box.Y + distances[Top], Height: box.Height - distances[Top] - distances[Bottom],
	}
}

// NewFill returns the style that fills a shape with c.
func NewFill(c color.NRGBA) frame.ShapeStyle {
	return frame.ShapeStyle{Filled: true, Fill: dropAlpha(c), Transparency: getTransparency(c)}
}

func newSolid(c color.NRGBA) frame.Solid {
	return frame.Solid{Color: dropAlpha(c), Transparency: getTransparency(c)}
}

func (b *Box) hasRoundedCorners() bool { return b.Radii != [4]Length{} }

// computeOutline returns the curve that runs at the distance inset inside the edge of box.
func (b *Box) computeOutline(box frame.Box, inset float64) frame.Outline {
	var radii [4]frame.Point
	for corner, radius := range b.Radii {
		if radius != (Length{}) {
			radii[corner].X = max(0, radius.Resolve(box.Width)-inset)
			radii[corner].Y = max(0, radius.Resolve(box.Height)-inset)
		}
	}
	return InsetBox(box, inset).RoundedOutline(radii)
}

func (b *Box) drawFill(box frame.Box, inset float64, fill color.NRGBA) []frame.Item {
	switch {
	case fill.A == 0:
		return nil
	case b.hasRoundedCorners():
		return []frame.Item{frame.Shape{Outline: b.computeOutline(box, inset), Fill: newSolid(fill)}}
	}
	return []frame.Item{frame.Rect{Box: InsetBox(box, inset), Style: NewFill(fill)}}
}

func (b *Box) clipItems(box frame.Box, items []frame.Item) []frame.Item {
	if len(items) == 0 {
		return nil
	}
	return []frame.Item{frame.Group{Clip: b.computeOutline(box, 0), Items: items}}
}

// drawShadow approximates a blur by stacking translucent copies of the shape in decreasing sizes. The shadow is
// clipped to the outside of box.
func (b *Box) drawShadow(box frame.Box, shadow Shadow) frame.Item {
	shifted := box
	shifted.X, shifted.Y = box.X+shadow.X, box.Y+shadow.Y
	var items []frame.Item
	for _, layer := range frame.ComputeBlurLayers(shadow.Blur, getTransparency(shadow.Color)) {
		solid := frame.Solid{Color: dropAlpha(shadow.Color), Transparency: layer.Transparency}
		inset := -layer.Outset - shadow.Spread
		if 2*inset < min(box.Width, box.Height) {
			items = append(items, frame.Shape{Outline: b.computeOutline(shifted, inset), Fill: solid})
		}
	}
	bounds := InsetBox(box.Union(shifted), -shadow.Blur-max(0, shadow.Spread))
	return frame.Group{Clip: append(bounds.Outline(), b.computeOutline(box, 0)...), EvenOdd: true, Items: items}
}

// computeStrokes returns the distance of each stroke's center from the line's outer edge, and the strokes' style.
func (l Line) computeStrokes() ([]float64, frame.ShapeStyle) {
	stroke := frame.ShapeStyle{Stroke: dropAlpha(l.Color), StrokeWidth: l.Width, Transparency: getTransparency(l.Color)}
	switch {
	case l.Width == 0 || l.Color.A == 0:
		return nil, stroke
	case l.Kind == "double":
		stroke.StrokeWidth /= 3
		return []float64{l.Width / 6, 5 * l.Width / 6}, stroke
	case l.Kind == "dashed":
		stroke.Dash = []float64{3 * l.Width, 2 * l.Width}
	case l.Kind == "dotted":
		stroke.Dash, stroke.RoundCaps = []float64{0, max(2*l.Width, 3)}, true
	}
	return []float64{l.Width / 2}, stroke
}

// drawPerimeter draws line around all of box, with its outer edge at the distance inset inside the edge of box.
func (b *Box) drawPerimeter(box frame.Box, inset float64, line Line) (items []frame.Item) {
	centers, stroke := line.computeStrokes()
	for _, center := range centers {
		rect := frame.Rect{Box: InsetBox(box, inset+center), Style: stroke}
		if !b.hasRoundedCorners() {
			items = append(items, rect)
			continue
		}
		shape := rect.Shape()
		shape.Outline = b.computeOutline(box, inset+center)
		items = append(items, shape)
	}
	return items
}

// DrawSide draws the line along the inside of one side of box.
func (l Line) DrawSide(box frame.Box, side int) (items []frame.Item) {
	centers, stroke := l.computeStrokes()
	for _, center := range centers {
		inner := InsetBox(box, center)
		from, to := frame.Point{X: box.X, Y: box.Y}, frame.Point{X: box.X + box.Width, Y: box.Y + box.Height}
		switch side {
		case Top:
			from.Y, to.Y = inner.Y, inner.Y
		case Bottom:
			from.Y, to.Y = inner.Y+inner.Height, inner.Y+inner.Height
		case Left:
			from.X, to.X = inner.X, inner.X
		case Right:
			from.X, to.X = inner.X+inner.Width, inner.X+inner.Width
		}
		items = append(items, frame.Polyline{Points: []frame.Point{from, to}, Style: stroke})
	}
	return items
}

func (b *Box) drawBorders(box frame.Box) (items []frame.Item) {
	if first := b.Border[0]; b.Border == [4]Line{first, first, first, first} {
		return b.drawPerimeter(box, 0, first)
	}
	for _, side := range [4]int{Left, Right, Top, Bottom} {
		items = append(items, b.Border[side].DrawSide(box, side)...)
	}
	if b.hasRoundedCorners() {
		return b.clipItems(box, items)
	}
	return items
}
