package layout

import (
	"slices"
	"strconv"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/parallel"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/layout/page"
	"rulebook/internal/typeset/layout/tree"
	"rulebook/internal/typeset/style"
)

// paintDocument converts the laid-out sequences to frames, and releases them.
func paintDocument(d *documentLayout) *frame.Document {
	output := &frame.Document{
		Title: d.book.FullTitle(d.document), Author: d.book.Author, Subject: d.book.Description, Lang: d.book.Lang,
		Words: d.book.Messages, Bleed: d.print.Bleed, Facing: d.styles.cascade.Mirror, Root: d.root,
		Pages: make([]*frame.Page, len(d.numbering)),
	}
	copy(output.Pages, d.coverPages)
	variables := computeVariables(d)
	for _, s := range d.sequences {
		d.root.Children = append(d.root.Children, s.result.element)
		output.Facing = output.Facing || s.result.hasSpread
	}
	diagnostics := make([]diag.List, len(output.Pages))
	parallel.LargestFirst(d.sequences, func(s *sequence) int { return s.size }, func(s *sequence) {
		diagnostics[s.firstPage] = paintSequence(d, s, output.Pages, variables)
		s.result = nil
	})
	d.diagnostics.Add(slices.Concat(diagnostics...)...)
	for index, p := range output.Pages {
		if p == nil {
			p = paintBlankPage(d, index, variables[index])
		}
		if label := d.numbering.GetLabel(index); p.Label == "" && label != strconv.Itoa(index+1) {
			p.Label = label
		}
		output.Pages[index] = p
	}
	for _, entry := range d.outline.entries {
		if !entry.Unlisted {
			output.Outline = append(output.Outline,
				frame.Bookmark{Title: entry.title, Level: entry.Level(entry.heading), To: *entry.destination})
		}
	}
	if d.book.Direction() == doc.RightToLeft {
		output.Mirror()
	}
	return output
}

// computeVariables returns the counters and named strings of each page.
func computeVariables(d *documentLayout) []page.Variables {
	var assignments []page.Assignment
	for _, s := range d.sequences {
		for _, marker := range s.result.markers {
			if value, ok := marker.Value.(fragment.NamedString); ok {
				assignments = append(assignments,
					page.Assignment{NamedString: value, Page: s.firstPage + marker.pageIndex})
			}
		}
	}
	last := d.sequences[max(0, countBeforeBackCover(d)-1)]
	initial := map[string]string{
		"title": d.book.FullTitle(d.document), "stamp": d.document.Stamp, "chapter": d.document.Title,
	}
	return page.ComputeVariables(d.numbering, d.numbering[last.firstPage+len(last.result.pages)-1].Value, initial,
		assignments)
}

// paintSequence stores the pages of s in pages, and returns any diagnostics.
func paintSequence(
	d *documentLayout, s *sequence, pages []*frame.Page, variables []page.Variables,
) (diagnostics diag.List) {
	result, isBack := s.result, isBackCover(d, s)
	layouter := d.newBuilder(new(*result.area), tree.Parent{}).Layouter
	for i := range result.pages {
		index := s.firstPage + i
		template, artwork := d.styles.getTemplate(s, index), result.background
		if isBack && d.book.BackCover != nil {
			bounds := fitImage(d.book.BackCover, template.Paper, style.ObjectFitCover)
			artwork = []frame.Item{frame.Image{Box: bounds, Asset: d.book.BackCover, Pos: d.book.BackCoverPos}}
		}
		painter := pagePainter{
			template: &template, page: template.NewPage(artwork...), formatLabel: d.numbering.FormatReference,
			origin: frame.Point{X: template.Content.X, Y: template.Content.Y + result.offset}, scale: result.scale,
		}
		painter.backgroundCount = len(painter.page.Items)
		if d.document.Layout == doc.LayoutScreen {
			paintMasthead(d, s, index, &painter, layouter)
		}
		painter.paintContent(&result.pages[i], result.area.Width)
		diagnostics.Add(painter.paintOutOfFlow()...)
		p := painter.page
		if isBack {
			p.Label = d.book.Locale().Translate("back_cover")
		} else if d.document.Layout == doc.LayoutBook && result.pages[i].FullPage == nil {
			p.Items = append(p.Items, template.DrawMargins(layouter, variables[index])...)
		}
		if s.isArtifact {
			p.Items = []frame.Item{frame.Group{Items: slices.DeleteFunc(p.Items, isLink)}}
		}
		pages[index] = p
	}
	return diagnostics
}

// paintBlankPage returns the page at index, which is empty so that the next is on its required side.
func paintBlankPage(d *documentLayout, index int, variables page.Variables) *frame.Page {
	cascade := d.styles.cascade
	kind := style.PageKind{Name: cascade.Body.PageName, Left: page.IsLeft(cascade, index), Blank: true}
	template := page.NewTemplate(cascade, kind, &style.Style{})
	p := template.NewPage()
	if index < d.uncountedPages {
		p.Label = d.book.Locale().Translate("cover")
		return p
	}
	area, _ := d.styles.computePage(&sequence{pageName: kind.Name})
	p.Items = append(p.Items, template.DrawMargins(d.newBuilder(area, tree.Parent{}).Layouter, variables)...)
	return p
}

func isLink(item frame.Item) bool {
	_, ok := item.(frame.Link)
	return ok
}
