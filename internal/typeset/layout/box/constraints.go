package box

import (
	"rulebook/internal/doc"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/fragment"
)

// MinTextWidth is the narrowest column, in ems, that lists, nested boxes and floats leave for text.
const MinTextWidth = 8

// Page describes the pages that a box tree is laid out for. Lengths are in points.
type Page struct {
	// Width and Height are those of the content area.
	Width, Height float64
	// Trim is the page, and Paper the page with its bleed, both relative to the corner of Trim.
	Trim, Paper frame.Box
	// MarginNoteWidth is the width available to a note in the outer margin.
	MarginNoteWidth float64
	// GutterOverlap is how much of a spread the binding hides on each page.
	GutterOverlap float64
	// LineHeight is that of body text, and the unit of most penalties.
	LineHeight float64
	// ImageScale multiplies the size of images that have no explicit size.
	ImageScale float64
	// IsDense is set for a screen, which keeps its tables whole and defers nothing.
	IsDense bool
}

// Constraints are the space that a box is laid out in.
type Constraints struct {
	Page *Page
	// X and Width are those of the containing block.
	X, Width float64
	// Height is the containing block's definite height, or 0.
	Height float64
	// MaxHeight is the tallest fragment that fits in a column, within the padding of the enclosing boxes.
	MaxHeight float64
	// Exclusions are the areas that lines wrap around, relative to the top of the box.
	Exclusions []Exclusion
	// Item, if IsItem is set, is the border box that a flex, grid or float layout has chosen. A Height of 0 is auto.
	Item   frame.Box
	IsItem bool
	// Columns is the column set that the box flows in. Span is the width of all its columns, or nil if the box cannot
	// span them.
	Columns, Span *fragment.ColumnSet
	// IsSpanning is set if the box is laid out across several columns.
	IsSpanning bool
	// IsRootFlow is set outside lists and decorated boxes, where the paginator handles floats and column sets.
	IsRootFlow bool
	// InFlexOrGrid is set inside a flex or grid item, where a box keeps its margins and padding however narrow it is.
	InFlexOrGrid bool
	// IsHeightFlexed is set if the height of Item, or Height inside that item, was distributed by a column of
	// indefinite
	// height. A percentage flex-basis does not refer to such a height.
	IsHeightFlexed bool
	// Depth counts the decorated ancestors.
	Depth int
	// MarkerWidth is the space to the left of X for the markers of list items.
	MarkerWidth float64
}

// NewConstraints returns the constraints of a root box that fills the content area of page.
func NewConstraints(page *Page) Constraints {
	return Constraints{
		Page: page, Width: page.Width, MaxHeight: page.Height, IsRootFlow: true,
		Columns: &fragment.ColumnSet{Count: 1, Width: page.Width},
	}
}

// Isolate returns c for content that is joined into one fragment, and so is independent of the surrounding flow.
func (c Constraints) Isolate() Constraints {
	return Constraints{
		Page: c.Page, X: c.X, Width: c.Width, Height: c.Height, MaxHeight: c.MaxHeight,
		InFlexOrGrid: c.InFlexOrGrid,
	}
}

// ForItem returns the isolated constraints of a child whose border box has x, width and, unless it is 0, height.
// c.Width remains the base of percentages. The child's margins are not applied.
func (c Constraints) ForItem(x, width, height float64) Constraints {
	c = c.Isolate()
	c.Item, c.IsItem = frame.Box{X: x, Width: width, Height: height}, true
	return c
}

// ForSpan returns the constraints of a box across all the columns. c.Span must not be nil.
func (c Constraints) ForSpan() Constraints {
	c.X, c.Width, c.Columns, c.Span, c.IsSpanning = c.Span.X, c.Span.Width, c.Span, nil, true
	c.Exclusions = nil
	return c
}

// Exclusion is an area at one side of the containing block that lines avoid: a side float or a drop capital.
type Exclusion struct {
	// Side is doc.AlignLeft or doc.AlignRight.
	Side        doc.Align
	Top, Bottom float64
	// Edge is the x of the side that faces the text.
	Edge float64
	// Shape, if not nil, returns how far the outline recedes from Edge between two distances below Top.
	Shape func(top, bottom float64) float64
}

// ComputeInsets returns how much the exclusions take from each side of c between top and bottom.
func (c *Constraints) ComputeInsets(top, bottom float64) (left, right float64) {
	for _, e := range c.Exclusions {
		if top >= e.Bottom-fragment.Epsilon || bottom <= e.Top {
			continue
		}
		recess := 0.0
		if e.Shape != nil {
			recess = e.Shape(top-e.Top, bottom-e.Top)
		}
		if e.Side == doc.AlignLeft {
			left = max(left, e.Edge-recess-c.X)
		} else {
			right = max(right, c.X+c.Width-e.Edge-recess)
		}
	}
	return left, right
}

// ExclusionBottom is the lowest y of any exclusion, or 0.
func (c *Constraints) ExclusionBottom() (bottom float64) {
	for _, e := range c.Exclusions {
		bottom = max(bottom, e.Bottom)
	}
	return bottom
}

// TranslateExclusions returns the exclusions that reach below y, relative to y.
func TranslateExclusions(exclusions []Exclusion, y float64) (translated []Exclusion) {
	for _, e := range exclusions {
		if e.Bottom > y+fragment.Epsilon {
			e.Top, e.Bottom = e.Top-y, e.Bottom-y
			translated = append(translated, e)
		}
	}
	return translated
}

// Indent returns c narrowed by left and right. The exclusions move inward as well, so that an indent beside a float
// stays visible.
func (c Constraints) Indent(left, right float64) Constraints {
	c.X, c.Width = c.X+left, c.Width-left-right
	if len(c.Exclusions) > 0 && (left != 0 || right != 0) {
		c.Exclusions = TranslateExclusions(c.Exclusions, 0)
		for i := range c.Exclusions {
			if e := &c.Exclusions[i]; e.Side == doc.AlignLeft {
				e.Edge += max(0, left)
			} else {
				e.Edge -= max(0, right)
			}
		}
	}
	return c
}
