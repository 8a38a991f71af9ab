package prepress

import (
	"slices"

	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/raster"
)

// toShape returns item as a Shape, or the zero Shape if it is not one.
func toShape(item frame.Item) frame.Shape {
	switch item := item.(type) {
	case frame.Rect:
		return item.Shape()
	case frame.Polyline:
		return item.Shape()
	case frame.Shape:
		return item
	}
	return frame.Shape{}
}

func isTransparencyGroup(g frame.Group) bool {
	return g.Transparency > 0 || g.Mask != nil || g.BlendMode != ""
}

func isTranslucentPaint(paint frame.Paint) bool {
	switch paint := paint.(type) {
	case frame.Solid:
		return paint.Transparency > 0
	case frame.Gradient:
		return slices.ContainsFunc(paint.Stops, func(stop frame.ColorStop) bool { return stop.Transparency > 0 })
	}
	return false
}

// hasTransparency reports whether a PDF would need transparency for items.
func (f *flattener) hasTransparency(items ...frame.Item) bool {
	for item := range frame.AllItems(items) {
		found := false
		switch item := item.(type) {
		case frame.Text:
			found = item.Transparency > 0 || item.Shadows != nil
		case frame.Group:
			found = isTransparencyGroup(item)
		case frame.Image:
			found = f.isTransparent[item.Asset.Path] ||
				item.Asset.IsSVG() && f.hasTransparency(raster.ExpandVectorImage(f.document, item))
		default:
			shape := toShape(item)
			found = isTranslucentPaint(shape.Fill) || isTranslucentPaint(shape.Stroke)
		}
		if found {
			return true
		}
	}
	return false
}

// leafContext holds the effect of the groups around an item.
type leafContext struct {
	source int
	toPage frame.Matrix
	// clip is the visible area, in the page's coordinates.
	clip frame.Box
	wrap func(frame.Item) frame.Item
}

// appendLeaves splits item until transparent content, text and other opaque content are in separate leaves.
func (f *flattener) appendLeaves(leaves []leaf, item frame.Item, context leafContext) []leaf {
	l := leaf{source: context.source, isTransparent: f.hasTransparency(item)}
	bounds := frame.ComputeBounds([]frame.Item{item})
	switch content := item.(type) {
	case frame.Image:
		if content.Asset.IsSVG() && l.isTransparent {
			return f.appendLeaves(leaves, raster.ExpandVectorImage(f.document, content), context)
		}
		content.Element = nil // The files are untagged, and equal patches must have equal items.
		item = content
	case frame.Group:
		if content = pushOpacityIntoText(content); !isTransparencyGroup(content) &&
			(l.isTransparent || hasText(content)) {
			return f.appendGroupLeaves(leaves, content, context)
		}
	case frame.Text:
		for _, shadow := range content.ShadowItems() {
			leaves = f.appendLeaves(leaves, shadow, context)
		}
		const ascent, height, overhang = 0.9, 1.15, 0.1 // in em
		content.Shadows = nil
		item, l.isText, l.isTransparent = content, content.Transparency == 0, content.Transparency > 0
		bounds = frame.Box{
			X: content.X - overhang*content.Size, Width: content.Width() + 2*overhang*content.Size,
			Y: content.Y - ascent*content.Size, Height: height * content.Size,
		}
	}
	l.item, l.content, l.bounds = context.wrap(item), item, intersect(context.toPage.Bounds(bounds), context.clip)
	if l.isTransparent && getArea(l.bounds) == 0 {
		return leaves
	}
	return append(leaves, l)
}

func (f *flattener) appendGroupLeaves(leaves []leaf, g frame.Group, outer leafContext) []leaf {
	inner := leafContext{source: outer.source, toPage: g.Transform.Then(outer.toPage), clip: outer.clip}
	if len(g.Clip) > 0 {
		inner.clip = intersect(inner.clip, inner.toPage.Bounds(g.Clip.Bounds()))
	}
	inner.wrap = func(item frame.Item) frame.Item {
		return outer.wrap(frame.Group{
			Transform: g.Transform, Clip: g.Clip, EvenOdd: g.EvenOdd, Items: []frame.Item{item},
		})
	}
	for _, item := range g.Items {
		leaves = f.appendLeaves(leaves, item, inner)
	}
	return leaves
}

func hasText(g frame.Group) bool {
	for item := range frame.AllItems(g.Items) {
		if _, ok := item.(frame.Text); ok {
			return true
		}
	}
	return false
}

// pushOpacityIntoText moves the opacity of a group that has only text to that text, which can then stay text.
func pushOpacityIntoText(g frame.Group) frame.Group {
	if g.Transparency == 0 {
		return g
	}
	var items []frame.Item
	for _, item := range g.Items {
		switch item := item.(type) {
		case frame.Link, frame.Field:
		case frame.Text:
			if item.Shadows != nil {
				return g
			}
			item.Transparency = 1 - (1-item.Transparency)*(1-g.Transparency)
			items = append(items, item)
		default:
			return g
		}
	}
	g.Items, g.Transparency = items, 0
	return g
}

func expandBox(b frame.Box, distance float64) frame.Box {
	return frame.Box{X: b.X - distance, Y: b.Y - distance, Width: b.Width + 2*distance, Height: b.Height + 2*distance}
}

// intersect returns a box with no area if a and b are disjoint.
func intersect(a, b frame.Box) frame.Box {
	x, y := max(a.X, b.X), max(a.Y, b.Y)
	return frame.Box{
		X: x, Y: y, Width: max(0, min(a.X+a.Width, b.X+b.Width)-x), Height: max(0, min(a.Y+a.Height, b.Y+b.Height)-y),
	}
}

func getArea(b frame.Box) float64 { return b.Width * b.Height }

func intersects(a, b frame.Box) bool { return getArea(intersect(a, b)) > 0 }

func contains(outer, inner frame.Box) bool { return measureOverflow(outer, inner) <= 1e-6 }

// measureOverflow returns the greatest distance by which inner extends beyond a side of outer.
func measureOverflow(outer, inner frame.Box) float64 {
	return max(outer.X-inner.X, inner.X+inner.Width-outer.X-outer.Width,
		outer.Y-inner.Y, inner.Y+inner.Height-outer.Y-outer.Height)
}
