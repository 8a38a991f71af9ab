package pdf

import (
	"slices"

	"rulebook/internal/project/design"
	"rulebook/internal/typeset/frame"
)

// paintOperators holds the operators that set the paint of either fills or strokes.
type paintOperators struct{ gray, rgb, cmyk, colorSpace, pattern, alpha string }

var (
	fillOperators   = paintOperators{"g ", "rg ", "k ", "cs", "scn ", "/ca "}
	strokeOperators = paintOperators{"G ", "RG ", "K ", "CS", "SCN ", "/CA "}
)

func (c *canvas) setPaint(paint frame.Paint, operators paintOperators) {
	var pattern object
	switch paint := paint.(type) {
	case nil:
		return
	case frame.Solid:
		c.resources.colors.writeColor(&c.content, paint.Color, operators)
		if paint.Transparency > 0 {
			var state buffer
			c.setGraphicsState(*state.write(operators.alpha).writeFloat(1 - paint.Transparency))
		}
		return
	case frame.Gradient:
		pattern.entries.write("/PatternType 2/Matrix[").writeMatrix(paint.Transform.Then(c.getStreamMatrix())).
			write("]/Shading<<")
		c.writeShading(&pattern.entries, paint)
		pattern.entries.write(">>")
	case frame.Pattern:
		pattern = c.buildStream(paint.Tile.Items, frame.Box{Width: paint.Tile.Width, Height: paint.Tile.Height},
			estimateMaxScale(paint.Tile))
		pattern.entries.write("/PatternType 1/PaintType 1/TilingType 2/XStep ").writeExact(paint.Tile.Width).
			write("/YStep ").writeExact(paint.Tile.Height).
			write("/Matrix[").writeMatrix(flipY.Then(paint.Transform).Then(c.getStreamMatrix())).write("]")
	}
	c.content.write("/Pattern ").write(operators.colorSpace).write(c.useResource("Pattern", pattern)).
		write(operators.pattern)
}

func (c *canvas) setGraphicsState(entries buffer) {
	c.content.write(c.useResource("ExtGState", object{entries: entries})).write("gs ")
}

func (c *canvas) writeShading(output *buffer, g frame.Gradient) {
	if g.Radial {
		output.write("/ShadingType 3/Coords[").writeExact(g.From.X, g.From.Y, g.FromRadius, g.To.X, g.To.Y, g.ToRadius)
	} else {
		output.write("/ShadingType 2/Coords[").writeExact(g.From.X, g.From.Y, g.To.X, g.To.Y)
	}
	first, last := g.Stops[0], g.Stops[len(g.Stops)-1]
	// A shading is extended with the colors just inside its ends, so each end color gets an interval of width epsilon.
	const epsilon = 1e-5
	first.Offset, last.Offset = 0, 1
	stops := slices.Concat([]frame.ColorStop{first}, g.Stops, []frame.ColorStop{last})
	var bounds, encode buffer
	output.write("]/ColorSpace" + c.resources.colors.getName())
	output.write("/Extend[true true]/Function<</FunctionType 3/Domain[0 1]/Functions[")
	offset := 0.0
	for i, to := range stops[1:] {
		if i > 0 {
			offset = min(max(stops[i].Offset, offset+epsilon), 1-epsilon*float64(len(stops)-1-i))
			bounds.writeExact(offset)
		}
		encode.write("0 1 ")
		c.resources.colors.writeInterpolation(output, stops[i].Color, to.Color)
	}
	output.write("]/Bounds[").write(string(bounds)).write("]/Encode[").write(string(encode)).write("]>>")
}

func hasTransparency(paint frame.Paint) bool {
	switch paint := paint.(type) {
	case frame.Solid:
		return paint.Transparency > 0
	case frame.Gradient:
		return slices.ContainsFunc(paint.Stops, func(s frame.ColorStop) bool { return s.Transparency > 0 })
	}
	return false
}

// splitOpacity returns g without transparency, and its opacity as a grayscale gradient.
func splitOpacity(g frame.Gradient) (colors, opacity frame.Gradient) {
	colors, opacity = g, g
	colors.Stops, opacity.Stops = slices.Clone(g.Stops), slices.Clone(g.Stops)
	for i, stop := range g.Stops {
		colors.Stops[i].Transparency = 0
		opacity.Stops[i].Solid = frame.Solid{
			Color: design.Color{R: 0xFF, G: 0xFF, B: 0xFF}.Mix(design.Color{}, stop.Transparency),
		}
	}
	return colors, opacity
}
