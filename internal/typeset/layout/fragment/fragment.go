// Package fragment defines the output of every formatting context: unbreakable fragments, each with the cost of a
// break before it. Lengths are in points.
package fragment

import (
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/style"
)

// Epsilon is the tolerance for rounding errors when lengths are compared.
const Epsilon = 1e-6

// Values of Fragment.Penalty that exceed the cost of any empty space. The paginator takes such a break only if a whole
// column has no cheaper one.
const (
	// AvoidPenalty keeps a short table or box in one column.
	AvoidPenalty = 1e4
	// WidowOrphanPenalty prevents a widow or an orphan.
	WidowOrphanPenalty = 1e5
	// KeepWithPreviousPenalty keeps a fragment with the heading, header row, padding or side float before it.
	KeepWithPreviousPenalty = 1e6
)

// Break is a forced break.
type Break uint8

// The forced breaks, from weakest to strongest.
const (
	NoBreak Break = iota
	ColumnBreak
	PageBreak
)

// Fragment is a part of a box that is never split, such as a line, a table row or an image. The x coordinates of its
// items are relative to the page's content area, and the y coordinates to the fragment's top.
type Fragment struct {
	Content
	Height float64
	// Baseline is the y of the first line of text, or 0 if there is none.
	Baseline float64
	// Overhang is how far Content extends below Height, beside later fragments.
	Overhang float64
	// SpaceBefore is the collapsed margin above the fragment. It is dropped at the top of a column.
	SpaceBefore float64
	// Stretch is how much Height may grow to align the bottoms of columns.
	Stretch float64
	// Penalty is the cost of a column or page break before the fragment, as the empty height that is equally bad.
	// PagePenalty is the additional cost of a page break.
	Penalty, PagePenalty float64
	// InsetTop and InsetBottom are the padding that the enclosing boxes need after and before such a break.
	InsetTop, InsetBottom float64
	// Break is forced before the fragment.
	Break Break
	// HeadingLevel is set on the first fragment of a heading in the root flow.
	HeadingLevel uint8
	// IsContinuation is set on all but the first fragment of a table or a decorated box.
	IsContinuation bool
	// Columns is the column set that the fragment flows in.
	Columns *ColumnSet
	// Header is repeated above the fragment when it starts a column.
	Header []*Fragment
	// Decoration is that of the innermost decorated box around the fragment, or nil.
	Decoration *Decoration
	// Background is painted first and stretches with the fragment, while Content stays centered.
	Background  []frame.Rect
	Alternative *Alternative
	Flexible    *Flexible
	FullPage    *FullPage
}

// Content is what a fragment paints or records, and the footnotes that it references first.
type Content struct {
	Items     []frame.Item
	Footnotes []*Footnote
}

// Add appends other, translated by dx and dy.
func (c *Content) Add(other Content, dx, dy float64) {
	for _, item := range other.Items {
		c.Items = append(c.Items, item.Translate(dx, dy))
	}
	c.Footnotes = append(c.Footnotes, other.Footnotes...)
}

// RaisePenalty sets Penalty to at least penalty.
func (f *Fragment) RaisePenalty(penalty float64) { f.Penalty = max(f.Penalty, penalty) }

// HeaderHeight is the height needed above f when it starts a column.
func (f *Fragment) HeaderHeight() float64 {
	height := f.InsetTop
	for _, header := range f.Header {
		height += header.Height
	}
	return height
}

// ComputeStretch returns how much f and its SpaceBefore may grow, if spaces may grow by the fraction spaceStretch.
// The space after a heading is fixed.
func (f *Fragment) ComputeStretch(spaceStretch float64) float64 {
	if f.Penalty >= KeepWithPreviousPenalty {
		return f.Stretch
	}
	return f.Stretch + f.SpaceBefore*spaceStretch
}

// ColumnSet is the columns of a multi-column box. A run of fragments with the same *ColumnSet is balanced together.
type ColumnSet struct {
	Count int
	// X and Width are those of the first column.
	X, Width, Gap float64
	Rule          style.Line
}

// Decoration is the background and border behind consecutive fragments. It is drawn once in each column.
type Decoration struct {
	Parent   *Decoration
	X, Width float64
	Draw     func(frame.Box) []frame.Item
}

// Decorate makes outer the outermost decoration of f and of its repeated header.
func (f *Fragment) Decorate(outer *Decoration) {
	link := &f.Decoration
	for *link != nil && *link != outer {
		link = &(*link).Parent
	}
	*link = outer
	for _, header := range f.Header {
		header.Decorate(outer)
	}
}

// Footnote is the text of a footnote, laid out at the width of the page.
type Footnote struct{ Fragments []*Fragment }

// NewFootnote returns a footnote of fragments, followed by the footnotes that they reference.
func NewFootnote(fragments []*Fragment) *Footnote {
	footnote := &Footnote{fragments}
	for _, f := range fragments {
		for _, nested := range f.Footnotes {
			footnote.Fragments = append(footnote.Fragments, nested.Fragments...)
		}
	}
	return footnote
}

// Flexible describes a fragment whose height the paginator may choose.
type Flexible struct {
	// Grows makes the fragment take the unused height of its page. Otherwise it may shrink to MinHeight, if it is the
	// last fragment and that saves a page.
	Grows     bool
	MinHeight float64
	// Layout returns the fragment's content at a height.
	Layout func(height float64) Content
}

// Resize returns a copy of f, which must be Flexible, with a new height.
func (f *Fragment) Resize(height float64) *Fragment {
	resized := *f
	resized.Content, resized.Height = f.Flexible.Layout(height), height
	for _, item := range f.Items {
		if !IsPainted(item) {
			resized.Items = append(resized.Items, item)
		}
	}
	resized.Footnotes = f.Footnotes
	return &resized
}

// FullPage is the content of a fragment that has a page to itself.
type FullPage struct {
	// Items are relative to the top left corner of the trimmed page.
	Items []frame.Item
	// StartsSpread requires a left page.
	StartsSpread bool
}

// SumHeights returns the height of fragments when they start a column.
func SumHeights(fragments []*Fragment) float64 {
	if len(fragments) == 0 {
		return 0
	}
	height := fragments[0].HeaderHeight() - fragments[0].SpaceBefore
	for _, f := range fragments {
		height += f.SpaceBefore + f.Height
	}
	return height
}

// KeepTogether sets the penalty of every break between fragments to at least penalty.
func KeepTogether(fragments []*Fragment, penalty float64) {
	for i := 1; i < len(fragments); i++ {
		fragments[i].RaisePenalty(penalty)
	}
}
