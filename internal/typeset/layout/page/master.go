// Package page implements the CSS page model: the size, margins and background of each kind of page, page numbers, and
// the boxes in the margins.
package page

import (
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/style"
)

// CoverName is the name of the covers in @page rules.
const CoverName = "cover"

// SafeMargin is how far inside the trim edge printers require all text to be.
const SafeMargin = 36

// Template is the geometry of one kind of page. Its boxes are relative to the top left corner of Trim.
type Template struct {
	Style *style.Page
	// Article is the style of the chapter, card or back cover on the page.
	Article *style.Style
	// Trim is the page, and Paper the page with its bleed.
	Trim, Paper frame.Box
	// BorderBox is the page inside its margins, and Area that inside its border and padding.
	BorderBox, Area frame.Box
	// ArticleBox is Area inside the article's margins, and Content that inside its border and padding.
	ArticleBox, Content frame.Box
}

// IsLeft reports whether the page at index is styled as a left page.
func IsLeft(cascade *style.Cascade, index int) bool { return cascade.Mirror && index%2 == 1 }

// NewTemplate returns the template of a kind of page, for an article with the given style.
func NewTemplate(cascade *style.Cascade, kind style.PageKind, article *style.Style) Template {
	t := Template{
		Style: cascade.Page(kind), Article: article, Trim: frame.Box{Width: cascade.Width, Height: cascade.Height},
	}
	orientation := cascade.Page(style.PageKind{Name: kind.Name}).PageOrientation
	if orientation != "" && (orientation == "landscape") != (t.Trim.Width > t.Trim.Height) {
		t.Trim.Width, t.Trim.Height = t.Trim.Height, t.Trim.Width
	}
	t.Paper = style.InsetBox(t.Trim, -cascade.Bleed)
	t.BorderBox = style.InsetSides(t.Trim, computeMargins(cascade, t.Style, t.Trim))
	t.Area = style.InsetSides(t.BorderBox, t.Style.ComputeEdges(t.Trim.Width))
	var margins [4]float64
	for side := range margins {
		margins[side] = article.Margin[side].Resolve(t.Trim.Width)
	}
	t.ArticleBox = style.InsetSides(t.Area, margins)
	t.Content = style.InsetSides(t.ArticleBox, article.ComputeEdges(t.Trim.Width))
	return t
}

// computeMargins returns the margins of page. They grow to fit the page number, to meet the printer's minimums, and to
// keep margin text inside SafeMargin on a page that will be trimmed.
func computeMargins(cascade *style.Cascade, page *style.Page, trim frame.Box) (margins [4]float64) {
	const footerHeight, safeHeight = 3.2, 2.1 // ems
	for side := range margins {
		margins[side] = max(0, page.Margin[side].Resolve([2]float64{trim.Height, trim.Width}[side%2]))
	}
	if page.Kind.Name == CoverName {
		return margins
	}
	if cascade.Printer != nil && !page.HasUserMargins {
		minimums := cascade.Printer.ComputeMinMargins()
		if page.Kind.Left {
			minimums.Inner, minimums.Outer = minimums.Outer, minimums.Inner
		}
		for side, minimum := range [4]float64{minimums.Top, minimums.Outer, minimums.Bottom, minimums.Inner} {
			margins[side] = max(margins[side], minimum)
		}
	}
	if cascade.Layout != doc.LayoutBook {
		return margins
	}
	for name, marginBox := range cascade.Page(style.PageKind{Name: page.Kind.Name}).MarginBoxes {
		side, minimum := style.Top, 0.0
		if strings.HasPrefix(name, "bottom") {
			side, minimum = style.Bottom, footerHeight*marginBox.Size
		} else if !strings.HasPrefix(name, "top") {
			continue
		}
		if cascade.Bleed > 0 || cascade.Printer != nil {
			minimum = max(minimum, SafeMargin+safeHeight*marginBox.Size)
		}
		margins[side] = max(margins[side], minimum)
	}
	return margins
}

// NewPage returns a page with its backgrounds, which extend into the bleed, then artwork, then its borders.
func (t *Template) NewPage(artwork ...frame.Item) *frame.Page {
	cascade := t.Style.Cascade()
	page := &frame.Page{Width: t.Trim.Width, Height: t.Trim.Height}
	for _, s := range [4]*style.Style{cascade.Root, cascade.Body, t.Style.Style, t.Article} {
		page.Items = append(page.Items, (&style.Box{Background: s.Background}).Draw(t.Paper)...)
	}
	page.Items = append(page.Items, artwork...)
	page.Items = append(page.Items, drawBorders(t.Style.Box, t.BorderBox)...)
	page.Items = append(page.Items, drawBorders(t.Article.Box, t.ArticleBox)...)
	return page
}

func drawBorders(s style.Box, bounds frame.Box) []frame.Item {
	s.Background = style.Background{}
	return s.Draw(bounds)
}

// ComputeNoteArea returns the part of the outer margin that margin notes may use.
func (t *Template) ComputeNoteArea() frame.Box {
	const gap, trimDistance = 0.9, 14 // ems, and points
	area, edge := t.Content, float64(trimDistance)
	if cascade := t.Style.Cascade(); cascade.Bleed > 0 || cascade.Printer != nil {
		edge = SafeMargin
	}
	space := gap * t.Style.Cascade().Body.Size
	if t.Style.Kind.Left {
		area.X, area.Width = edge, t.BorderBox.X-space-edge
	} else {
		area.X = t.BorderBox.X + t.BorderBox.Width + space
		area.Width = t.Trim.Width - edge - area.X
	}
	return area
}
