// Package box defines the box tree, the signature of a formatting context, and the CSS box model that all formatting
// contexts share.
package box

import (
	"slices"

	"rulebook/internal/diag"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/style"
)

// FormattingContext lays out the content of a box. Both methods have no side effects, and may be called repeatedly.
type FormattingContext interface {
	// Layout returns the content of b as new fragments. c.X and c.Width describe the content box.
	Layout(b *Box, c Constraints) []*fragment.Fragment
	// Measure returns the intrinsic widths of the content of b. c.Width is the base of percentages.
	Measure(b *Box, c Constraints) IntrinsicWidths
}

// Spanner is a FormattingContext whose content can require the width of all columns.
type Spanner interface {
	// NeedsSpan reports whether b should be laid out in c.Span, which is not nil.
	NeedsSpan(b *Box, c Constraints) bool
}

// IntrinsicWidths are the min-content and max-content widths of CSS.
type IntrinsicWidths struct{ Min, Max float64 }

// Kind is the kind of element that generated a box.
type Kind uint8

// The kinds. The formatting context of a Table or an Image applies the box model itself.
const (
	Container Kind = iota
	// Division is a div. Its vertical margins are never trimmed at the padding of its parent.
	Division
	Paragraph
	Heading
	List
	Table
	Image
)

// Box is a node of the box tree. It is immutable once the tree is built.
type Box struct {
	Kind Kind
	// Style is never nil. That of an anonymous box has only inherited properties.
	Style    *style.Style
	Context  FormattingContext
	Children []*Box
	// Element is the box's node in the structure tree, or nil for an artifact.
	Element *frame.Element
	// ListMarker is the bullet or number of a list item, or nil.
	ListMarker *Box
	// Absolutes are the absolutely positioned descendants whose containing block is this box.
	Absolutes []*Box
	// OutOfFlow are the boxes that are positioned on the page where this box starts.
	OutOfFlow []*Box
	// Markers are the values of the fragment.Marker items at the top of the box.
	Markers []any
	// BreakBefore and PenaltyBefore combine the box's own properties with those of its neighbors and first child.
	BreakBefore   fragment.Break
	PenaltyBefore float64
	HeadingLevel  int
	// FollowsHeading is set if a heading is directly above the box, whose margin then applies instead.
	FollowsHeading bool
	// KeepsTopMargin preserves the top margin at the top of a page.
	KeepsTopMargin bool
	// CollapsesMargins is set for block layout, where the children's margins collapse with the box's own.
	CollapsesMargins bool
	// IsGenerated is set for a ::before or ::after.
	IsGenerated bool
	// Origin is the containing block of a box in OutOfFlow, and Pos its source position.
	Pos    diag.Pos
	Origin fragment.Origin
}

// Layout lays out b in the containing block c, and returns its fragments. The caller applies the vertical margins.
func (b *Box) Layout(c Constraints) (fragments []*fragment.Fragment) {
	if b.Kind == Table || b.Kind == Image {
		fragments = b.Context.Layout(b, c)
	} else {
		fragments = b.layoutBoxModel(c)
	}
	if b.Kind != Image && len(fragments) > 0 {
		fragments = b.applyEffects(fragments, c)
	}
	if b.KeepsTopMargin {
		if height := min(b.Style.Margin[style.Top].Resolve(c.Width), c.Page.Height/2); height > 0 &&
			len(fragments) > 0 {
			fragments[0].RaisePenalty(fragment.KeepWithPreviousPenalty)
			fragments = slices.Insert(fragments, 0, &fragment.Fragment{Height: height, Columns: fragments[0].Columns})
		}
	}
	if len(b.Markers)+len(b.OutOfFlow) > 0 {
		fragments = b.attachMarkers(fragments, c)
	}
	for _, f := range fragments {
		if f.Columns == nil {
			f.Columns = c.Columns
		}
	}
	return fragments
}

// isPaintedAsUnit reports whether the painting of b depends on its border box.
func (b *Box) isPaintedAsUnit() bool {
	return b.Style.HasDecoration() || b.Style.HasEffects() || b.Style.Position == style.PositionRelative ||
		len(b.Absolutes) > 0
}

// attachMarkers adds Markers and OutOfFlow to the first of fragments.
func (b *Box) attachMarkers(fragments []*fragment.Fragment, c Constraints) []*fragment.Fragment {
	if len(fragments) == 0 {
		fragments = []*fragment.Fragment{{}}
	} else if first := fragments[0]; first.Alternative != nil && first.Alternative.LayoutReplacement != nil {
		// The paginator may replace first, so the markers need a fragment of their own.
		first.RaisePenalty(fragment.KeepWithPreviousPenalty)
		fragments = slices.Insert(fragments, 0, &fragment.Fragment{})
	}
	first := fragments[0]
	for _, value := range b.Markers {
		first.Items = append(first.Items, fragment.Marker{X: c.X, Value: value})
	}
	for _, child := range b.OutOfFlow {
		first.Add(child.layoutOnPage(c), c.X, 0)
	}
	return fragments
}

// Measure returns the intrinsic widths of the border box of b in the containing block c.
func (b *Box) Measure(c Constraints) IntrinsicWidths {
	if b.Kind == Table || b.Kind == Image {
		return b.Context.Measure(b, c)
	}
	if s := b.Style; !s.Width.Auto {
		width := b.ClampWidth(s.Width.Resolve(c.Width), c.Width)
		return IntrinsicWidths{width, width}
	}
	content := b.MeasureContent(c)
	return IntrinsicWidths{b.ClampWidth(content.Min, c.Width), b.ClampWidth(content.Max, c.Width)}
}

// MeasureContent is Measure without the width, min-width and max-width of b.
func (b *Box) MeasureContent(c Constraints) IntrinsicWidths {
	content := b.Context.Measure(b, c)
	if b.Kind == Table || b.Kind == Image {
		return content
	}
	edges := b.computeEdges(c.Width)
	horizontal := edges[style.Left] + edges[style.Right]
	return IntrinsicWidths{content.Min + horizontal, content.Max + horizontal}
}

// NeedsSpan reports whether b is laid out across all the columns of c.
func (b *Box) NeedsSpan(c Constraints) bool {
	if c.Span == nil {
		return false
	}
	if b.Style.ColumnSpan && (c.IsRootFlow || b.Kind == Table) {
		return true
	}
	spanner, ok := b.Context.(Spanner)
	return ok && spanner.NeedsSpan(b, c)
}
