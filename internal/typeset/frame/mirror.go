package frame

// Mirror converts pages that were laid out left to right into those of a right-to-left book. It reflects the position
// of every item, but does not flip glyphs or images.
func (d *Document) Mirror() {
	d.RightToLeft = true
	for _, page := range d.Pages {
		for i, item := range page.Items {
			if link, ok := item.(Link); ok && link.To != nil {
				// A nonzero X would make viewers scroll horizontally.
				link.To = &Destination{Page: link.To.Page, Y: link.To.Y}
				item = link
			}
			page.Items[i] = MirrorItem(item, page.Width)
		}
	}
	for i := range d.Outline {
		d.Outline[i].To.X = 0
	}
}

// MirrorItem returns item with its position reflected within the range from 0 to width.
func MirrorItem(item Item, width float64) Item {
	flip := Matrix{A: -1, D: 1, E: width}
	switch item := item.(type) {
	case Text:
		item.X = width - item.X - item.Width()
		return item
	case Image:
		item.X = width - item.X - item.Width
		return item
	case Link:
		item.X = width - item.X - item.Width
		return item
	case Field:
		item.X = width - item.X - item.Width
		return item
	case Rect:
		item.X = width - item.X - item.Width
		return item
	case Polyline:
		points := make([]Point, len(item.Points))
		for i, p := range item.Points {
			points[i] = flip.Apply(p)
		}
		item.Points = points
		return item
	case Shape:
		item.Outline = item.Outline.Transform(flip)
		item.Fill, item.Stroke = mirrorPaint(item.Fill, flip), mirrorPaint(item.Stroke, flip)
		return item
	case Group:
		// The two reflections cancel for the group's orientation, and its items are mirrored between them.
		inner := Scale(-1, 1)
		item.Transform, item.Clip = inner.Then(item.Transform).Then(flip), item.Clip.Transform(inner)
		if item.Items = mirrorItems(item.Items); item.Mask != nil {
			item.Mask = &Mask{Items: mirrorItems(item.Mask.Items), Alpha: item.Mask.Alpha}
		}
		return item
	}
	return item
}

func mirrorItems(items []Item) []Item {
	mirrored := make([]Item, len(items))
	for i, item := range items {
		mirrored[i] = MirrorItem(item, 0)
	}
	return mirrored
}

func mirrorPaint(paint Paint, flip Matrix) Paint {
	switch paint := paint.(type) {
	case nil:
		return nil
	case Pattern:
		paint.Transform = Scale(-1, 1).Then(paint.Transform) // The tile itself is not flipped.
		return paint.transform(flip)
	}
	return paint.transform(flip)
}
