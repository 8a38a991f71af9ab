package layout

import (
	"cmp"

	"rulebook/internal/doc"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/layout/inline"
	"rulebook/internal/typeset/layout/page"
	"rulebook/internal/typeset/layout/tree"
	"rulebook/internal/typeset/style"
)

// gutterOverlap is how much of a spread is repeated on each side of a printed book's binding.
const gutterOverlap = 3 * design.Millimeter

// getTemplate returns the template of the page of s that has index in the document.
func (s *documentStyles) getTemplate(seq *sequence, index int) page.Template {
	kind := style.PageKind{Name: seq.pageName, Left: page.IsLeft(s.cascade, index)}
	kind.First = index == seq.firstPage && !seq.isContinuation
	return page.NewTemplate(s.cascade, kind, s.getArticle(seq.chapter))
}

// computePage returns the space that seq has on both its left and its right pages, and the template of a right page.
func (s *documentStyles) computePage(seq *sequence) (*box.Page, page.Template) {
	article := s.getArticle(seq.chapter)
	right := page.NewTemplate(s.cascade, style.PageKind{Name: seq.pageName}, article)
	result := &box.Page{
		Width: right.Content.Width, Height: right.Content.Height, Trim: right.Trim, Paper: right.Paper,
		MarginNoteWidth: right.ComputeNoteArea().Width, LineHeight: s.cascade.Body.LineHeight(),
		IsDense: s.cascade.Layout == doc.LayoutScreen,
	}
	if s.cascade.Mirror {
		left := page.NewTemplate(s.cascade, style.PageKind{Name: seq.pageName, Left: true}, article)
		result.Width = min(result.Width, left.Content.Width)
		result.MarginNoteWidth = min(result.MarginNoteWidth, left.ComputeNoteArea().Width)
	}
	return result, right
}

func (s *documentStyles) countColumns(seq *sequence) int {
	return cmp.Or(seq.columnCount, s.getArticle(seq.chapter).ColumnCount, s.cascade.Body.ColumnCount,
		s.cascade.Columns, 1)
}

// checkContentArea reports an error if the stylesheet leaves s too little space for text.
func (d *documentLayout) checkContentArea(s *sequence) {
	const minWidth, minHeight = 4, 6 // ems
	area, template := d.styles.computePage(s)
	article, count := template.Article, float64(d.styles.countColumns(s))
	width := (area.Width - (count-1)*article.ColumnGap) / count
	if width < minWidth*article.Size || area.Height < minHeight*article.Size {
		d.diagnostics.Errorf(cmp.Or(template.Style.Pos, d.book.Look.CSSPos, d.document.Pos),
			"the stylesheet's margins and columns leave %.0f × %.0f mm for a column, which is too small for %.3g pt "+
				"text",
			max(0, width)/design.Millimeter, max(0, area.Height)/design.Millimeter, article.Size)
	}
}

// newBuilder returns a builder of boxes for area. Its footnotes go into notes.
func (d *documentLayout) newBuilder(area *box.Page, notes tree.Parent) *tree.Builder {
	const maxInlineImageHeight = 0.9 // of the content area
	if d.isForPrinter {
		area.GutterOverlap = gutterOverlap
	}
	builder := &tree.Builder{
		Page: area, Counters: d.styles.counters, Locale: d.book.Locale(), Accent: d.book.Look.Accent,
		SaveInk: d.saveInk,
		Links:   map[*doc.Link]*frame.Destination{},
	}
	builder.Layouter = &inline.Layouter{
		Fonts: d.Fonts, Patterns: d.Patterns, HighlightsCode: !d.saveInk,
		PageAbbreviation: d.book.Locale().Translate("page"),
		RightToLeft:      d.book.Direction() == doc.RightToLeft, MaxImageHeight: maxInlineImageHeight * area.Height,
		References: &references{
			documentLayout: d, builder: builder, notes: notes,
			footnotes: map[*doc.Note]*footnoteEntry{},
		},
	}
	return builder
}
