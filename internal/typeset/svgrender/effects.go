package svgrender

import (
	"cmp"
	"slices"
	"strings"

	"rulebook/internal/project/svg"
	"rulebook/internal/typeset/frame"
)

var blendModes = strings.Fields(`multiply screen overlay darken lighten color-dodge color-burn hard-light soft-light
	difference exclusion hue saturation color luminosity`)

// applyEffects applies the clip path, mask, opacity and blend mode of s to content.
func (r *renderer) applyEffects(content graphic, s *style) graphic {
	if len(content.items) == 0 {
		return content
	}
	r.reportFilter(s.declared["filter"])
	if content = r.applyClipPath(content, s); s.isClipPath {
		return content
	}
	if mask := r.resolveResource(s.declared["mask"], "mask"); mask != nil {
		content = r.applyMask(content, mask, s)
	}
	group := frame.Group{Transparency: 1 - parseFraction(s.declared["opacity"], 1)}
	if slices.Contains(blendModes, s.declared["mix-blend-mode"]) {
		group.BlendMode = s.declared["mix-blend-mode"]
	} else if (s.declared["isolation"] == "isolate" || s.parent.parent == nil) && hasBlendMode(content.items) {
		group.BlendMode = "normal" // The root is isolated too, so that it never blends with the page.
	}
	if group.Transparency == 0 && group.BlendMode == "" || len(content.items) == 0 {
		return content
	}
	// A single solid fill needs no transparency group.
	shape, isShape := content.items[0].(frame.Shape)
	if solid, isSolid := shape.Fill.(frame.Solid); isShape && isSolid {
		if len(content.items) == 1 && shape.Stroke == nil && group.BlendMode == "" {
			solid.Transparency = applyOpacity(solid.Transparency, 1-group.Transparency)
			shape.Fill = solid
			return graphic{[]frame.Item{shape}, content.bounds}
		}
	}
	return content.wrap(group)
}

func hasBlendMode(items []frame.Item) bool {
	for item := range frame.AllItems(items) {
		if group, ok := item.(frame.Group); ok && group.BlendMode != "" {
			return true
		}
	}
	return false
}

func (r *renderer) reportFilter(value string) {
	filter := r.Resolve(value, "filter")
	if filter == nil {
		if name, _, isFunction := strings.Cut(value, "("); isFunction && name != "url" {
			r.Unsupported.Addf("its %s filter; export it as PNG to keep that", name)
		}
		return
	}
	var primitives svg.Features
	for _, primitive := range filter.Children {
		primitives.Addf("<%s>", primitive.Name)
	}
	r.Unsupported.Addf("its filter of %s; export it as PNG to keep that", strings.Join(primitives, ", "))
}

func (r *renderer) applyClipPath(content graphic, s *style) graphic {
	value := s.declared["clip-path"]
	if strings.Contains(value, "(") && !strings.HasPrefix(value, "url(") {
		r.Unsupported.Addf("the clip-path %.40s", value)
	}
	n := r.resolveResource(value, "clipPath")
	if n == nil || !r.enter(n) {
		return content
	}
	defer r.leave(n)
	clipStyle := computeDefinitionStyle(n, s)
	clipStyle.isClipPath = true
	_, toUser, hasBounds := s.resolveUnits(n.Get("clipPathUnits"), content.bounds)
	m, isInvertible := parseTransform(clipStyle.declared["transform"])
	m = clipStyle.applyTransformOrigin(m, content.bounds)
	clipItems := r.renderChildren(n, clipStyle).transform(toUser.Then(m)).items
	if !hasBounds || !isInvertible || len(clipItems) == 0 {
		return graphic{bounds: content.bounds}
	}
	group := frame.Group{Mask: &frame.Mask{Items: clipItems, Alpha: true}}
	if shapes, ok := appendDisjointShapes(nil, clipItems, frame.Matrix{}); ok {
		group = frame.Group{EvenOdd: shapes[0].EvenOdd}
		for _, shape := range shapes {
			group.Clip = append(group.Clip, shape.Outline...)
		}
	}
	return r.applyClipPath(content.wrap(group), clipStyle)
}

// appendDisjointShapes appends the shapes among items, transformed by m, and reports whether one clip outline can
// represent their union. Overlapping shapes cannot, as their winding numbers could cancel.
func appendDisjointShapes(shapes []frame.Shape, items []frame.Item, m frame.Matrix) (_ []frame.Shape, ok bool) {
	const maxShapes = 100
	for _, item := range items {
		switch item := item.(type) {
		case frame.Group:
			shapes, ok = appendDisjointShapes(shapes, item.Items, item.Transform.Then(m))
			if !ok || item.Mask != nil || len(item.Clip) > 0 {
				return nil, false
			}
		case frame.Shape:
			item.Outline = item.Outline.Transform(m)
			a := item.Outline.Bounds()
			conflicts := func(other frame.Shape) bool {
				b := other.Outline.Bounds()
				overlaps := a.X < b.X+b.Width && b.X < a.X+a.Width && a.Y < b.Y+b.Height && b.Y < a.Y+a.Height
				return overlaps || other.EvenOdd != item.EvenOdd
			}
			if len(shapes) == maxShapes || slices.ContainsFunc(shapes, conflicts) {
				return nil, false
			}
			shapes = append(shapes, item)
		}
	}
	return shapes, len(shapes) > 0
}

func (r *renderer) applyMask(content graphic, n *svg.Node, referrer *style) graphic {
	if !r.enter(n) {
		return content
	}
	defer r.leave(n)
	s, toUser, hasBounds := referrer.resolveUnits(cmp.Or(n.Get("maskUnits"), "objectBoundingBox"), content.bounds)
	region := s.parseBox(n, "120%")
	region.X, region.Y = s.parseX(cmp.Or(n.Get("x"), "-10%")), s.parseY(cmp.Or(n.Get("y"), "-10%"))
	_, contentToUser, _ := referrer.resolveUnits(n.Get("maskContentUnits"), content.bounds)
	maskStyle := computeDefinitionStyle(n, referrer)
	if maskStyle.getInherited("color-interpolation") == "linearRGB" {
		r.Unsupported.Addf("the color-interpolation of its mask")
	}
	maskItems := r.renderChildren(n, maskStyle).transform(contentToUser).items
	if !hasBounds || region.Width <= 0 || region.Height <= 0 || len(maskItems) == 0 {
		return graphic{bounds: content.bounds}
	}
	mask := &frame.Mask{Items: maskItems, Alpha: maskStyle.declared["mask-type"] == "alpha"}
	return content.wrap(frame.Group{Clip: toUser.Bounds(region).Outline(), Mask: mask})
}
