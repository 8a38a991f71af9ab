package raster

import (
	"image"
	"math"
	"sort"

	"rulebook/internal/typeset/frame"
)

// A shader returns the color of a paint at a pixel.
type shader func(x, y int) pixel

func (c canvas) newShader(paint frame.Paint) shader {
	var color pixel
	switch paint := paint.(type) {
	case frame.Gradient:
		return c.newGradientShader(paint)
	case frame.Pattern:
		return c.newPatternShader(paint)
	case frame.Solid:
		color = toPixel(paint)
	}
	return func(int, int) pixel { return color }
}

func toPixel(s frame.Solid) pixel {
	return pixel{s.Color.R, s.Color.G, s.Color.B, 0xFF}.scale(uint32(math.Round(255 * (1 - s.Transparency))))
}

// getCenter returns the center of the pixel (x, y).
func getCenter(x, y int) frame.Point { return frame.Point{X: float64(x) + 0.5, Y: float64(y) + 0.5} }

func (c canvas) newGradientShader(g frame.Gradient) shader {
	m, _ := g.Transform.Then(c.matrix).Inverse()
	// ramp has about one color for each pixel along the gradient, between one for each side beyond it.
	stepCount := min(c.bounds.Dx()+c.bounds.Dy()+256, 4096)
	ramp := make([]pixel, stepCount+2)
	for i := range ramp {
		ramp[i] = interpolateStops(g.Stops, (float64(i)-0.5)/float64(stepCount))
	}
	return func(x, y int) pixel {
		p := getCenter(x, y)
		offset, ok := computeGradientOffset(&g, frame.Point{X: m.A*p.X + m.C*p.Y + m.E, Y: m.B*p.X + m.D*p.Y + m.F})
		switch {
		case !ok:
			return pixel{}
		case offset >= 1:
			return ramp[stepCount+1]
		case offset >= 0:
			return ramp[1+int(offset*float64(stepCount))]
		}
		return ramp[0]
	}
}

func interpolateStops(stops []frame.ColorStop, offset float64) pixel {
	next := sort.Search(len(stops), func(i int) bool { return stops[i].Offset > offset })
	if next == 0 || next == len(stops) {
		return toPixel(stops[max(next-1, 0)].Solid)
	}
	from, to := stops[next-1], stops[next]
	fraction := (offset - from.Offset) / (to.Offset - from.Offset)
	transparency := from.Transparency + fraction*(to.Transparency-from.Transparency)
	return toPixel(frame.Solid{Color: from.Color.Mix(to.Color, fraction), Transparency: transparency})
}

// computeGradientOffset returns the offset of p along g. ok is false outside the cone of a radial gradient.
func computeGradientOffset(g *frame.Gradient, p frame.Point) (offset float64, ok bool) {
	axisX, axisY, x, y := g.To.X-g.From.X, g.To.Y-g.From.Y, p.X-g.From.X, p.Y-g.From.Y
	a, b := axisX*axisX+axisY*axisY, x*axisX+y*axisY
	if !g.Radial {
		return b / a, true
	}
	// The offset is the largest root of a t² − 2 b t + c whose circle has a radius of at least 0.
	growth := g.ToRadius - g.FromRadius
	a, b = a-growth*growth, b+g.FromRadius*growth
	c := x*x + y*y - g.FromRadius*g.FromRadius
	roots := [2]float64{c / (2 * b), c / (2 * b)}
	if math.Abs(a) > 1e-9*growth*growth {
		distance := math.Sqrt(b*b-a*c) / math.Abs(a)
		roots = [2]float64{b/a + distance, b/a - distance}
	}
	for _, root := range roots {
		if g.FromRadius+root*growth >= 0 {
			return root, true
		}
	}
	return 0, false
}

func (c canvas) newPatternShader(p frame.Pattern) shader {
	const maxSide = 4096
	toPixels := frame.Scale(p.Tile.Width, p.Tile.Height).Then(p.Transform).Then(c.matrix)
	width, height := measureUnitSquare(toPixels)
	width, height = min(width, maxSide), min(height, maxSide)
	c.bounds = image.Rect(0, 0, width, height)
	c.matrix = frame.Scale(float64(width)/p.Tile.Width, float64(height)/p.Tile.Height)
	return newTextureShader(c.renderLayer(p.Tile.Items), toPixels, true)
}

// measureUnitSquare returns the size in pixels, rounded up, of the unit square under toPixels.
func measureUnitSquare(toPixels frame.Matrix) (width, height int) {
	const tolerance, limit = 1e-3, 1 << 20
	measure := func(x, y float64) int { return int(min(max(math.Ceil(math.Hypot(x, y)-tolerance), 1), limit)) }
	return measure(toPixels.A, toPixels.B), measure(toPixels.C, toPixels.D)
}

// newTextureShader samples texture bilinearly. toPixels maps the unit square, which texture covers, to the target.
func newTextureShader(texture *image.RGBA, toPixels frame.Matrix, isRepeated bool) shader {
	width, height := texture.Rect.Dx(), texture.Rect.Dy()
	toUnit, _ := toPixels.Inverse()
	m := toUnit.Then(frame.Scale(float64(width), float64(height))).Then(frame.Translate(-0.5, -0.5))
	// locate returns the indexes of the two texels around coordinate, and the weight of the second, out of 256.
	locate := func(coordinate float64, size int) (first, second int, weight uint32) {
		position := int(math.Floor(coordinate*256 + 0.5))
		if first = position >> 8; isRepeated {
			first = (first%size + size) % size
			return first, (first + 1) % size, uint32(position & 255)
		}
		return min(max(first, 0), size-1), min(max(first+1, 0), size-1), uint32(position & 255)
	}
	return func(x, y int) (color pixel) {
		center := getCenter(x, y)
		left, right, weightX := locate(m.A*center.X+m.C*center.Y+m.E, width)
		top, bottom, weightY := locate(m.B*center.X+m.D*center.Y+m.F, height)
		upper, lower := texture.Pix[top*texture.Stride:], texture.Pix[bottom*texture.Stride:]
		for i := range color {
			above := uint32(upper[4*left+i])*(256-weightX) + uint32(upper[4*right+i])*weightX
			below := uint32(lower[4*left+i])*(256-weightX) + uint32(lower[4*right+i])*weightX
			color[i] = byte((above*(256-weightY) + below*weightY + 1<<15) >> 16)
		}
		return color
	}
}
