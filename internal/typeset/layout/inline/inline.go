// Package inline implements the inline formatting context: it shapes text, breaks it into lines and draws them.
package inline

import (
	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/font"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/hyphen"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/linebreak"
	"rulebook/internal/typeset/style"
)

// Target is the target of a link: URL or, if that is "", To.
type Target struct {
	URL string
	To  *frame.Destination
	// LabelLength is the expected length of the page label of To.
	LabelLength int
	// PrintsPage adds a page reference after the link.
	PrintsPage bool
	// ExternalLabel is the page label of a target in another document, or "".
	ExternalLabel string
}

// References connects text with the rest of its document.
type References interface {
	// ResolveLink returns false if the link has no target.
	ResolveLink(*doc.Link) (Target, bool)
	// GetAnchor returns the destination of a node that links may target, or nil.
	GetAnchor(node any) *frame.Destination
	// LayoutFootnote returns the footnote of a reference within parent, or nil if an earlier reference has it.
	LayoutFootnote(reference *doc.NoteRef, parent *frame.Element) *fragment.Footnote
}

// Layouter holds the resources and buffers for the text of one page sequence. It is not safe for concurrent use.
type Layouter struct {
	Fonts      *font.Set
	Patterns   *hyphen.Patterns
	References References
	// PageAbbreviation precedes a page label, as in "p. 12".
	PageAbbreviation string
	HighlightsCode   bool
	// RightToLeft is set in a book whose pages will be mirrored.
	RightToLeft bool
	// MaxImageHeight limits an inline image, and is the base of its percentage height.
	MaxImageHeight float64
	// Diagnostics are the warnings about missing glyphs.
	Diagnostics diag.List

	reported map[warningKey]bool
	// elements caches the structure elements of inlines, so that a repeated layout adds none.
	elements map[elementKey]*frame.Element
	// recentFonts avoids the lock in Fonts, which all goroutines share.
	recentFonts [6]cachedFont
	// These buffers are reused for each paragraph.
	text          []byte
	spans         []span
	sourceOffsets []sourceOffset
	items         []linebreak.Item
	itemOffsets   []int
	temporary     Paragraph
	shaped        shapedText
	lineBuilder   lineBuilder
}

// Paragraph is text with its fonts chosen, before line breaking.
type Paragraph struct {
	layouter      *Layouter
	style         style.TextStyle
	text          string
	spans         []span
	markers       []marker
	sourceOffsets []sourceOffset
	// isPreformatted is set for a code block. hasLevels is set once the spans have bidi levels and rightToLeft is
	// known.
	isPreformatted, hasLevels, rightToLeft bool
}

// span is a range of a paragraph's text in one face and style.
type span struct {
	start, end int
	face       *font.Face
	// level is the bidi embedding level.
	level uint8
	spanStyle
	// One of image and pageReference is set if the text is a placeholder for it.
	image         *doc.Image
	pageReference *fragment.PageReference
}

// spanStyle is the properties that inline markup can change.
type spanStyle struct {
	size, baselineShift, tracking, transparency float64
	font                                        *font.Font
	shadows                                     *frame.TextShadows
	link                                        *link
	noteRef                                     *doc.NoteRef
	// field is set on the padding that reserves its space.
	field *doc.Field
	// decorated is the innermost element with a background, a border or a height.
	decorated                         *style.Style
	color                             design.Color
	transform                         style.TextTransform
	isCode, strike, underline, noWrap bool
	// Generated text is an artifact, and padding is not drawn.
	isGenerated, isPadding bool
}

type link struct {
	Target
	// node identifies the link's structure element.
	node        doc.Inline
	description string
}

// marker attaches value to an offset in the text. It is a *doc.NoteRef, or the value of a fragment.Marker.
type marker struct {
	offset int
	value  any
}

// Line is a laid-out line of a paragraph. Its items' y coordinates are relative to its top.
type Line struct {
	fragment.Content
	Width, Height, Baseline float64
	// Wraps is set if the line ends for lack of space, and Hyphenated if it ends within a word.
	Wraps, Hyphenated bool
}

// Inset is the width that one line loses on each side.
type Inset struct{ Left, Right float64 }

type cachedFont struct {
	spec font.Spec
	font *font.Font
}

// GetFont returns the font for textStyle.
func (l *Layouter) GetFont(textStyle style.TextStyle) *font.Font {
	spec := textStyle.FontSpec()
	for _, cached := range l.recentFonts {
		if cached.font != nil && cached.spec == spec {
			return cached.font
		}
	}
	copy(l.recentFonts[1:], l.recentFonts[:])
	l.recentFonts[0] = cachedFont{spec, l.Fonts.Font(spec)}
	return l.recentFonts[0].font
}
