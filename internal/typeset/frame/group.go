package frame

import (
	"cmp"
	"iter"
)

// Group is items that are transformed, clipped or composited together. They all belong to the group's Element unless
// PreservesStructure is set. A Link among them is inactive.
type Group struct {
	// Transform maps the coordinates of Items, Clip and Mask to those of the group's parent.
	Transform Matrix
	// Clip, if it has any segments, hides what lies outside it.
	Clip    Outline
	EvenOdd bool
	// Mask, if not nil, determines the opacity of the items at each point.
	Mask *Mask
	// Transparency is 1 minus the opacity.
	Transparency float64
	// BlendMode is a CSS blend mode, such as "multiply", or "".
	BlendMode string
	Items     []Item
	Element   *Element
	// PreservesStructure makes each of Items belong to its own Element instead.
	PreservesStructure bool
}

// Wrap returns items inside a copy of g that preserves their structure. Links and fields follow the group, with the
// bounding boxes of their transformed areas.
func (g Group) Wrap(items []Item) []Item {
	g.Items, g.PreservesStructure = nil, true
	var annotations []Item
	for _, item := range items {
		switch item := item.(type) {
		case Link:
			item.Box = g.Transform.Bounds(item.Box)
			annotations = append(annotations, item)
		case Field:
			item.Box = g.Transform.Bounds(item.Box)
			annotations = append(annotations, item)
		default:
			g.Items = append(g.Items, item)
		}
	}
	return append([]Item{g}, annotations...)
}

// Mask is a soft mask. By default, the luminance of its Items is the opacity.
type Mask struct {
	Items []Item
	// Alpha uses the alpha of Items instead of their luminance.
	Alpha bool
}

// Translate implements Item.
func (g Group) Translate(dx, dy float64) Item {
	g.Transform = g.Transform.Then(Translate(dx, dy))
	return g
}

// ComputeBounds returns a conservative bounding box of everything that items paint.
func ComputeBounds(items []Item) (bounds Box) {
	for _, item := range items {
		var box Box
		switch item := item.(type) {
		case Text:
			box = Box{item.X - item.Size, item.Y - 2*item.Size, item.Width() + 2*item.Size, 3 * item.Size}
			box = box.Union(ComputeBounds(item.ShadowItems()))
		case Rect:
			box = item.Shape().computeBounds()
		case Polyline:
			box = item.Shape().computeBounds()
		case Shape:
			box = item.computeBounds()
		case Image:
			box = item.Box
		case Group:
			if box = item.Clip.Bounds(); len(item.Clip) == 0 {
				box = ComputeBounds(item.Items)
			}
			box = item.Transform.Bounds(box)
		}
		bounds = bounds.Union(box)
	}
	return bounds
}

func (s Shape) computeBounds() Box {
	box, margin := s.Outline.Bounds(), s.StrokeStyle.Width
	if s.Stroke == nil {
		return box
	}
	if s.StrokeStyle.Join == MiterJoin {
		margin *= max(cmp.Or(s.StrokeStyle.MiterLimit, 10), 2) / 2
	}
	return Box{box.X - margin, box.Y - margin, box.Width + 2*margin, box.Height + 2*margin}
}

// AllItems yields items, and recursively the items in their groups, masks and patterns.
func AllItems(items []Item) iter.Seq[Item] {
	return func(yield func(Item) bool) { walkItems(items, yield) }
}

func walkItems(items []Item, yield func(Item) bool) bool {
	for _, item := range items {
		shouldContinue := yield(item)
		switch item := item.(type) {
		case Group:
			shouldContinue = shouldContinue && walkItems(item.Items, yield) &&
				(item.Mask == nil || walkItems(item.Mask.Items, yield))
		case Shape:
			for _, paint := range [2]Paint{item.Fill, item.Stroke} {
				if pattern, ok := paint.(Pattern); ok && shouldContinue {
					shouldContinue = walkItems(pattern.Tile.Items, yield)
				}
			}
		}
		if !shouldContinue {
			return false
		}
	}
	return true
}
