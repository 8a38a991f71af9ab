// Package raster renders frames to pixels, in sRGB.
package raster

import (
	"image"
	"image/draw"
	"math"

	"rulebook/internal/typeset/font"
	"rulebook/internal/typeset/frame"
)

// Renderer renders the pages of one document. It is safe for concurrent use.
type Renderer struct {
	document *frame.Document
	images   imageCache
}

// NewRenderer returns a Renderer for document.
func NewRenderer(document *frame.Document) *Renderer { return &Renderer{document: document} }

// Render paints the part of items inside area on white. The result has area's size times pixelsPerPoint, rounded.
func (r *Renderer) Render(items []frame.Item, area frame.Box, pixelsPerPoint float64) (*image.RGBA, error) {
	toPixels := func(length float64) int { return max(1, int(math.Round(length*pixelsPerPoint))) }
	target := image.NewRGBA(image.Rect(0, 0, toPixels(area.Width), toPixels(area.Height)))
	draw.Draw(target, target.Rect, image.White, image.Point{}, draw.Src)
	scale := frame.Scale(float64(target.Rect.Dx())/area.Width, float64(target.Rect.Dy())/area.Height)
	return target, r.Paint(target, items, frame.Translate(-area.X, -area.Y).Then(scale))
}

// Paint composites items over target. toPixels maps their coordinates to target's.
func (r *Renderer) Paint(target *image.RGBA, items []frame.Item, toPixels frame.Matrix) error {
	job := &renderJob{Renderer: r}
	canvas{job, target, target.Rect, nil, toPixels}.drawItems(items)
	return job.err
}

// renderJob is the mutable state of one call to Paint.
type renderJob struct {
	*Renderer
	scanner scanner
	// err is the first error in decoding an image.
	err error
}

// canvas is a target with a clip and a transform.
type canvas struct {
	*renderJob
	target *image.RGBA
	// Only pixels inside bounds are painted, weighted by clip if that is not nil.
	bounds image.Rectangle
	clip   *image.Alpha
	matrix frame.Matrix
}

func (c canvas) drawItems(items []frame.Item) {
	for _, item := range items {
		switch item := item.(type) {
		case frame.Text:
			c.drawText(item)
		case frame.Rect:
			c.drawShape(item.Shape())
		case frame.Polyline:
			c.drawShape(item.Shape())
		case frame.Shape:
			c.drawShape(item)
		case frame.Image:
			c.drawImage(item)
		case frame.Group:
			c.drawGroup(item)
		}
	}
}

// getPixelBounds returns the paintable pixels that box can touch.
func (c canvas) getPixelBounds(box frame.Box) image.Rectangle {
	const limit = 1 << 30
	box = c.matrix.Bounds(box)
	clamp := func(value float64) int { return int(min(max(value, -limit), limit)) }
	return c.bounds.Intersect(image.Rect(clamp(math.Floor(box.X)), clamp(math.Floor(box.Y)),
		clamp(math.Ceil(box.X+box.Width)), clamp(math.Ceil(box.Y+box.Height))))
}

func (c canvas) drawText(t frame.Text) {
	c.drawItems(t.ShadowItems())
	if c.getPixelBounds(frame.ComputeBounds([]frame.Item{t})).Empty() {
		return
	}
	shape := frame.Shape{Outline: t.Outline(), Fill: frame.Solid{Color: t.Color, Transparency: t.Transparency}}
	if t.Face.SyntheticStyle().Bold {
		shape.Stroke, shape.StrokeStyle = shape.Fill,
			frame.StrokeStyle{Width: font.BoldStroke * t.Size, Join: frame.RoundJoin}
	}
	c.drawShape(shape)
}

func (c canvas) drawShape(s frame.Shape) {
	if c.bounds = c.getPixelBounds(frame.ComputeBounds([]frame.Item{s})); c.bounds.Empty() {
		return
	}
	if s.Fill != nil {
		source := c.newShader(s.Fill)
		c.scanner.fill(s.Outline.Transform(c.matrix), s.EvenOdd, c.bounds, c.newSpanPainter(source))
	}
	if s.Stroke != nil && s.StrokeStyle.Width > 0 {
		source := c.newShader(s.Stroke)
		c.scanner.stroke(s.Outline, s.StrokeStyle, c.matrix, c.bounds, c.newSpanPainter(source))
	}
}

// newSpanPainter returns a function that composites source over the target.
func (c canvas) newSpanPainter(source shader) spanFunc {
	return func(y, x0, x1 int, coverage uint32) {
		row := c.target.Pix[c.target.PixOffset(x0, y):]
		for x := x0; x < x1; x, row = x+1, row[4:] {
			alpha := coverage
			if c.clip != nil {
				alpha = multiplyLevels(alpha, uint32(c.clip.Pix[c.clip.PixOffset(x, y)]))
			}
			if alpha > 0 {
				compositeOver((*pixel)(row), source(x, y), alpha)
			}
		}
	}
}

func (c canvas) drawGroup(g frame.Group) {
	if _, isInvertible := g.Transform.Inverse(); !isInvertible || g.Transparency >= 1 {
		return
	}
	if c.matrix = g.Transform.Then(c.matrix); len(g.Clip) > 0 {
		c = c.withClip(g.Clip, g.EvenOdd)
	}
	if c.bounds.Empty() {
		return
	}
	if g.Transparency == 0 && g.Mask == nil && g.BlendMode == "" {
		c.drawItems(g.Items)
		return
	}
	if c.bounds = c.getPixelBounds(frame.ComputeBounds(g.Items)); !c.bounds.Empty() {
		c.compositeGroup(g)
	}
}

// withClip returns c with its clip intersected with outline.
func (c canvas) withClip(outline frame.Outline, isEvenOdd bool) canvas {
	if c.bounds = c.getPixelBounds(outline.Bounds()); c.bounds.Empty() {
		return c
	}
	outer := c.clip
	c.clip = image.NewAlpha(c.bounds)
	c.scanner.fill(outline.Transform(c.matrix), isEvenOdd, c.bounds, func(y, x0, x1 int, coverage uint32) {
		row := c.clip.Pix[c.clip.PixOffset(x0, y):][:x1-x0]
		for i := range row {
			if row[i] = byte(coverage); outer != nil {
				row[i] = byte(multiplyLevels(coverage, uint32(outer.Pix[outer.PixOffset(x0+i, y)])))
			}
		}
	})
	return c
}

// renderLayer paints items on a transparent image of the size of c.bounds.
func (c canvas) renderLayer(items []frame.Item) *image.RGBA {
	c.target, c.clip = image.NewRGBA(c.bounds), nil
	c.drawItems(items)
	return c.target
}

// compositeGroup paints g as an isolated transparency group.
func (c canvas) compositeGroup(g frame.Group) {
	layer, blend := c.renderLayer(g.Items), blendFunctions[g.BlendMode]
	var mask *image.RGBA
	if g.Mask != nil {
		mask = c.renderLayer(g.Mask.Items)
	}
	paint := c.newSpanPainter(func(x, y int) pixel {
		offset := layer.PixOffset(x, y)
		source := pixel(layer.Pix[offset:])
		if mask != nil {
			weight := uint32(mask.Pix[offset+3])
			if m := mask.Pix[offset:]; !g.Mask.Alpha {
				weight = (54*uint32(m[0]) + 183*uint32(m[1]) + 19*uint32(m[2])) >> 8
			}
			source = source.scale(weight)
		}
		if blend != nil {
			source = applyBlendMode(blend, pixel(c.target.Pix[c.target.PixOffset(x, y):]), source)
		}
		return source
	})
	for y := c.bounds.Min.Y; y < c.bounds.Max.Y; y++ {
		paint(y, c.bounds.Min.X, c.bounds.Max.X, uint32(math.Round(255*(1-g.Transparency))))
	}
}
