package raster

import (
	"cmp"
	"image"
	"math"

	"github.com/golang/freetype/raster"
	"github.com/srwiley/rasterx"
	"golang.org/x/image/math/fixed"

	"rulebook/internal/typeset/frame"
)

// A spanFunc receives the pixels from x0 up to x1 of row y, which a shape covers by coverage / 255.
type spanFunc func(y, x0, x1 int, coverage uint32)

// scanner converts outlines to spans. rasterx flattens, strokes and dashes them; freetype computes their coverage.
type scanner struct {
	// Scanner supplies the methods of that interface that rasterx's paths never call.
	rasterx.Scanner
	rasterizer raster.Rasterizer
	// toCells maps the points that rasterx emits to those of rasterizer, whose area has the given size.
	toCells       frame.Matrix
	current, size frame.Point
}

// SetBounds implements rasterx.Scanner.
func (s *scanner) SetBounds(int, int) {}

// Clear implements rasterx.Scanner.
func (s *scanner) Clear() {}

// SetWinding implements rasterx.Scanner.
func (s *scanner) SetWinding(bool) {}

// Start implements rasterx.Scanner.
func (s *scanner) Start(p fixed.Point26_6) {
	s.current = s.toCells.Apply(frame.Point{X: float64(p.X) / 64, Y: float64(p.Y) / 64})
}

// Line implements rasterx.Scanner. It clips the line, since freetype would visit every cell of it.
func (s *scanner) Line(p fixed.Point26_6) {
	from := s.current
	s.Start(p)
	to := s.current
	if max(from.Y, to.Y) <= 0 || min(from.Y, to.Y) >= s.size.Y || from.Y == to.Y {
		return
	}
	// The parts of the line beside the area are projected onto its edges, which preserves winding numbers.
	slope := (to.X - from.X) / (to.Y - from.Y)
	firstY, lastY := min(max(from.Y, 0), s.size.Y), min(max(to.Y, 0), s.size.Y)
	pointAt := func(y float64) fixed.Point26_6 {
		return toFixed(frame.Point{X: min(max(from.X+(y-from.Y)*slope, 0), s.size.X), Y: y})
	}
	s.rasterizer.Start(pointAt(firstY))
	for _, x := range [2]float64{s.size.X, 0} {
		if to.X > from.X {
			x = s.size.X - x
		}
		if y := from.Y + (x-from.X)/slope; y > min(firstY, lastY) && y < max(firstY, lastY) {
			s.rasterizer.Add1(pointAt(y))
		}
	}
	s.rasterizer.Add1(pointAt(lastY))
}

func toFixed(p frame.Point) fixed.Point26_6 {
	const limit = 1 << 27
	convert := func(value float64) fixed.Int26_6 { return fixed.Int26_6(math.Round(min(max(64*value, -limit), limit))) }
	return fixed.Point26_6{X: convert(p.X), Y: convert(p.Y)}
}

// rasterize passes outline through adder, whose output toPixels maps to pixels, and emits the spans inside bounds.
func (s *scanner) rasterize(
	adder rasterx.Adder, outline frame.Outline, toPixels frame.Matrix, bounds image.Rectangle, emit spanFunc,
) {
	s.rasterizer.SetBounds(bounds.Dx(), bounds.Dy())
	s.rasterizer.Dx, s.rasterizer.Dy = bounds.Min.X, bounds.Min.Y
	s.size = frame.Point{X: float64(bounds.Dx()), Y: float64(bounds.Dy())}
	s.toCells = toPixels.Then(frame.Translate(-float64(bounds.Min.X), -float64(bounds.Min.Y)))
	for i, segment := range outline {
		switch segment.Verb {
		case frame.Move:
			adder.Start(toFixed(segment.To))
		case frame.Line:
			adder.Line(toFixed(segment.To))
		case frame.Curve:
			adder.CubeBezier(toFixed(segment.C1), toFixed(segment.C2), toFixed(segment.To))
		}
		if segment.Verb == frame.Close || i+1 == len(outline) || outline[i+1].Verb == frame.Move {
			adder.Stop(segment.Verb == frame.Close)
		}
	}
	s.rasterizer.Rasterize(raster.PainterFunc(func(spans []raster.Span, _ bool) {
		for _, span := range spans {
			emit(span.Y, span.X0, span.X1, span.Alpha>>8)
		}
	}))
}

// supersampling is the number of rasterx's units in a pixel. Its curves are accurate to about half a unit.
const supersampling = 4

// fill scans outline, whose coordinates are in pixels.
func (s *scanner) fill(outline frame.Outline, isEvenOdd bool, bounds image.Rectangle, emit spanFunc) {
	s.rasterizer.UseNonZeroWinding = !isEvenOdd
	outline = outline.Transform(frame.Scale(supersampling, supersampling))
	s.rasterize(&rasterx.Filler{Scanner: s}, outline, frame.Scale(1.0/supersampling, 1.0/supersampling), bounds, emit)
}

// stroke scans the stroke of outline, which toPixels maps to pixels.
func (s *scanner) stroke(
	outline frame.Outline, style frame.StrokeStyle, toPixels frame.Matrix, bounds image.Rectangle, emit spanFunc,
) {
	const defaultMiterLimit, maxMiterLimit = 10, 100
	m := toPixels.OrIdentity()
	scale := supersampling * max(math.Hypot(m.A, m.B), math.Hypot(m.C, m.D))
	var dashes []float64
	period := 0.0
	for _, length := range style.Dash {
		dashes, period = append(dashes, max(length*scale, 0.25)), period+length*scale
	}
	if period < 1 { // Dashes this short look like a solid line.
		dashes = nil
	}
	lineCap := [...]rasterx.CapFunc{rasterx.ButtCap, rasterx.RoundCap, rasterx.SquareCap}[style.Cap]
	join := [...]rasterx.JoinMode{rasterx.Miter, rasterx.Round, rasterx.Bevel}[style.Join]
	sizes := toFixed(frame.Point{
		X: style.Width * scale, Y: min(cmp.Or(style.MiterLimit, defaultMiterLimit), maxMiterLimit),
	})
	dasher := rasterx.NewDasher(0, 0, s)
	dasher.SetStroke(sizes.X, sizes.Y, lineCap, lineCap, nil, join, dashes, style.DashOffset*scale)
	s.rasterizer.UseNonZeroWinding = true
	s.rasterize(dasher, outline.Transform(frame.Scale(scale, scale)), frame.Scale(1/scale, 1/scale).Then(m),
		bounds, emit)
}
