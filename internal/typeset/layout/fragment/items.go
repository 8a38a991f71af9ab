package fragment

import (
	"rulebook/internal/diag"
	"rulebook/internal/typeset/frame"
)

// Marker is an item that paints nothing, and records the page and position of Value: a *frame.Destination, a
// *doc.Term, a NamedString, a PageReference or a diag.Diagnostic. Layout has no side effects, so only the markers of
// fragments that reach a page count.
type Marker struct {
	X, Y  float64
	Value any
}

// Translate implements frame.Item.
func (m Marker) Translate(dx, dy float64) frame.Item { return Marker{m.X + dx, m.Y + dy, m.Value} }

// NamedString is a value that string-set assigns, for running heads.
type NamedString struct{ Name, Text string }

// PageReference is a page label for which a line has reserved the width of Length digits.
type PageReference struct {
	To *frame.Destination
	// Format is a counter style such as "lower-roman", or "" for the page's own.
	Format string
	Length int
	// ExternalLabel replaces To for a page of another document.
	ExternalLabel string
}

// LabelFormatter returns the text of a page reference.
type LabelFormatter func(PageReference) string

// Deferred is an item that depends on page labels, and is resolved after pagination.
type Deferred struct {
	X, Y float64
	// Resolve returns items relative to X and Y.
	Resolve func(LabelFormatter) []frame.Item
}

// Translate implements frame.Item.
func (d Deferred) Translate(dx, dy float64) frame.Item {
	return Deferred{d.X + dx, d.Y + dy, d.Resolve}
}

// Origin is the rectangle that an OutOfFlow item is positioned in.
type Origin uint8

// The origins.
const (
	// ContentArea is the page inside its margins.
	ContentArea Origin = iota
	// Paper is the page with its bleed.
	Paper
	// OuterMargin is the margin opposite the binding.
	OuterMargin
)

// OutOfFlow is an item that takes no space, and is positioned on the page of the fragment that has it.
type OutOfFlow struct {
	// X and Y are the static position: where the box would be in the flow.
	X, Y float64
	// Items are relative to the top left corner of Origin, except along an axis that uses the static position.
	Items                    []frame.Item
	Width, Height            float64
	Origin                   Origin
	UsesStaticX, UsesStaticY bool
	// ZIndex orders the items of a page. A negative one is painted behind the text.
	ZIndex int
	// Pos is the source position of the box's attributes.
	Pos diag.Pos
}

// Translate implements frame.Item.
func (o OutOfFlow) Translate(dx, dy float64) frame.Item {
	o.X, o.Y = o.X+dx, o.Y+dy
	return o
}

// IsPainted reports whether item is painted as a part of its fragment, unlike a Marker or an OutOfFlow.
func IsPainted(item frame.Item) bool {
	switch item.(type) {
	case Marker, OutOfFlow:
		return false
	}
	return true
}

// SplitPainted returns the items for which IsPainted is true, and the others.
func SplitPainted(items []frame.Item) (painted, others []frame.Item) {
	for _, item := range items {
		if IsPainted(item) {
			painted = append(painted, item)
		} else {
			others = append(others, item)
		}
	}
	return painted, others
}

// AppendResolved appends items to output, translated by dx and dy, with each Deferred item resolved.
func AppendResolved(output, items []frame.Item, dx, dy float64, formatLabel LabelFormatter) []frame.Item {
	for _, item := range items {
		switch deferred := item.(type) {
		case Marker:
		case Deferred:
			output = AppendResolved(output, deferred.Resolve(formatLabel), dx+deferred.X, dy+deferred.Y, formatLabel)
		default:
			output = append(output, item.Translate(dx, dy))
		}
	}
	return output
}

// MapPainted replaces the painted items by the result of transform, which is called after pagination and sees only
// items of package frame. The other items are kept.
func MapPainted(items []frame.Item, transform func([]frame.Item) []frame.Item) []frame.Item {
	painted, others := SplitPainted(items)
	return append(others, Deferred{Resolve: func(formatLabel LabelFormatter) []frame.Item {
		return transform(AppendResolved(nil, painted, 0, 0, formatLabel))
	}})
}

// ToArtifacts returns copies of the painted items that are outside the structure tree, without links and fields.
func ToArtifacts(items []frame.Item) (artifacts []frame.Item) {
	for _, item := range items {
		switch item := item.(type) {
		case frame.Text:
			item.Element = nil
			artifacts = append(artifacts, item)
		case frame.Image:
			item.Element = nil
			artifacts = append(artifacts, item)
		case frame.Shape:
			item.Element = nil
			artifacts = append(artifacts, item)
		case frame.Group:
			item.Element = nil
			artifacts = append(artifacts, item)
		case Deferred:
			artifacts = append(artifacts, MapPainted([]frame.Item{item}, ToArtifacts)...)
		case frame.Link, frame.Field, Marker, OutOfFlow:
		default:
			artifacts = append(artifacts, item)
		}
	}
	return artifacts
}
