// Package style computes the CSS properties of each element of a printed page from a book's stylesheets.
// Layout reads the computed values, and does not depend on which look produced them.
//
// Elements that match the same rules under the same parent share one Style. Lengths are in points.
package style

import (
	"image/color"

	"rulebook/internal/doc"
	"rulebook/internal/project/css"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/frame"
)

// Minimum font sizes.
const (
	// MinTableFontSize is the size to which a book's table may shrink.
	MinTableFontSize = 6.5
	// MinScreenFontSize is the minimum size of text on a screen.
	MinScreenFontSize = 8
)

// TextStyle holds the computed properties of a run of text.
type TextStyle struct {
	// Family is a comma-separated list, and Features lists OpenType features, as in "onum -liga".
	Family, Features string
	Weight           int
	// Leading and Tracking are fractions of Size.
	Size, Leading, Tracking float64
	// BaselineShift raises the text above the baseline of its line.
	BaselineShift float64
	// Transparency is 1 minus the alpha of Color.
	Transparency       float64
	Color              design.Color
	Align              doc.Align
	TextTransform      TextTransform
	Italic, SmallCaps  bool
	Underline, Strike  bool
	Justify, Hyphenate bool
	// NoWrap text is not broken unless it is wider than a line.
	NoWrap bool
	// IsDisplayText is set in headings and header cells, whose links get no page numbers.
	IsDisplayText bool
	// TextShadows is nil if there are none.
	TextShadows *frame.TextShadows
	// Owner is the style of the element that contains the text, and the parent of its inline elements.
	Owner *Style
	// Before and After are the inline ::before and ::after pseudo-elements, or nil.
	Before, After *Style
}

// LineHeight is the distance between baselines.
func (t TextStyle) LineHeight() float64 { return t.Size * t.Leading }

// Baseline is the distance from the top of a line to its baseline. It centers capital letters in the line,
// regardless of the font's metrics.
func (t TextStyle) Baseline() float64 { return t.LineHeight()/2 + 0.33*t.Size }

// Length is Points plus a Fraction of the percentage base, unless it is Auto.
type Length struct {
	Points, Fraction float64
	Auto             bool
}

var auto = Length{Auto: true}

// Resolve returns the length in points, given the size of 100%. Auto resolves to 0.
func (l Length) Resolve(percentBase float64) float64 { return l.Points + l.Fraction*percentBase }

// The indexes of a box's sides, in CSS order.
const (
	Top = iota
	Right
	Bottom
	Left
)

// The indexes of the axes.
const (
	Horizontal = iota
	Vertical
)

// Break is a value of break-before, break-after or break-inside.
type Break uint8

// The Break values. PageBreak and those after it start a page.
const (
	AutoBreak Break = iota
	AvoidBreak
	ColumnBreak
	PageBreak
	LeftPageBreak
	RightPageBreak
)

// VerticalAlign is the vertical position of content within a taller box.
type VerticalAlign uint8

// The VerticalAlign values.
const (
	VerticalAlignUnset VerticalAlign = iota
	VerticalAlignTop
	VerticalAlignMiddle
	VerticalAlignBottom
)

// Fraction is the part of the free space that goes above the content, from 0 to 1.
func (a VerticalAlign) Fraction() float64 { return max(0, float64(a)-1) / 2 }

// Style holds the computed properties of an element. It is immutable, and safe for concurrent use.
type Style struct {
	TextStyle
	inherited
	Box
	Positioning
	FlexAndGrid
	Effects
	counterChanges
	// IsBlock is false for an inline-level element. Hidden is set by display: none on it or on an ancestor.
	IsBlock, Hidden bool
	// Display is the formatting context of the element's children.
	Display Display
	// StartsVerticalText is set if WritingMode is vertical and that of the parent is not.
	StartsVerticalText bool
	// ColumnSpan is set by column-span: all.
	ColumnSpan                           bool
	BreakBefore, BreakAfter, BreakInside Break
	// PageName is the value of the page property on the element or its nearest ancestor that has one.
	PageName string
	// PageOrientation is the size property of an @page rule: "landscape", "portrait" or "".
	PageOrientation string
	// ColumnCount is 0 for auto.
	ColumnCount int
	// VerticalAlign positions the element's content.
	VerticalAlign VerticalAlign
	// Content is the content of a pseudo-element or margin box. If it is nil, that box is not generated.
	Content Content
	// StringSets are the named strings that the element sets for running heads.
	StringSets []StringSet
	// InitialLetter is the height of a drop capital in lines, and the number of lines that it sinks into.
	InitialLetter [2]float64
	// BeforeBlock and AfterBlock are the block-level ::before and ::after pseudo-elements. These four may be nil,
	// except for the Marker of a list item.
	BeforeBlock, AfterBlock, Marker, FirstLetter *Style

	*node
}

// inherited holds the inherited properties that are not in TextStyle.
type inherited struct {
	TextIndent Length
	// ListStyle is a counter style such as "lower-roman", or a quotation mark followed by the bullet's text.
	ListStyle string
	// ListImage replaces the bullet if it has a File.
	ListImage       Image
	Orphans, Widows int
	// ColumnGap and ColumnRule separate the columns of text. FlexAndGrid has its own Gap.
	ColumnGap   float64
	ColumnRule  Line
	WritingMode WritingMode

	// lineHeight has a Fraction if it scales with the font size.
	lineHeight                  Length
	letterSpacing               float64
	textColor                   color.NRGBA
	textShadows                 []textShadow
	isJustified, hasAutoHyphens bool
	// These four are concatenated to form Features.
	numericFeatures, ligatureFeatures, kerningFeatures, featureSettings string

	counters         *CounterValues
	customProperties *css.CustomProperties
}
