package serve

import (
	"iter"
	"slices"

	"rulebook/internal/doc"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/write/html"
)

// section is Section in print/api.js: a heading or the start of a chapter, on paper and on the site.
type section struct {
	Title string `json:"title"`
	// Level is the heading's, or 0 for the start of a chapter that does not open with a heading.
	Level int     `json:"level"`
	Page  int     `json:"page"`
	Y     float64 `json:"y"`
	// SiteFile is the site's page, and SiteID the heading's id there or "".
	SiteFile string `json:"siteFile"`
	SiteID   string `json:"siteID"`
}

type sourceLine struct {
	file string
	line int32
}

// lineLocator finds the runs that source lines printed.
type lineLocator struct {
	// headingRuns holds the first run of each heading. A template may print many headings from one line.
	headingRuns map[sourceLine][]*placedRun
	// lastRuns holds the last run of each line, which is never the copy in the table of contents.
	lastRuns map[sourceLine]*placedRun
}

func newLineLocator(runs []placedRun) lineLocator {
	locator := lineLocator{map[sourceLine][]*placedRun{}, map[sourceLine]*placedRun{}}
	seen := map[*frame.Element]bool{}
	for i := range runs {
		run := &runs[i]
		line := sourceLine{run.Pos.File, run.Pos.Line}
		if run.Pos.File == "" || seen[run.Element] {
			continue
		}
		seen[run.Element], locator.lastRuns[line] = true, run
		if run.Element.Role == frame.RoleHeading {
			locator.headingRuns[line] = append(locator.headingRuns[line], run)
		}
	}
	return locator
}

// takeRun returns the run that starts inlines, or nil if they were not printed. Calls must be in reading order.
func (l lineLocator) takeRun(inlines iter.Seq[doc.Inline]) *placedRun {
	for inline := range inlines {
		if text, ok := inline.(*doc.Text); ok {
			line := sourceLine{text.Pos.File, text.Pos.Line}
			if runs := l.headingRuns[line]; len(runs) > 0 {
				l.headingRuns[line] = runs[1:]
				return runs[0]
			}
			return l.lastRuns[line]
		}
	}
	return nil
}

// listSections returns the document's sections in reading order.
func (d *documentPreview) listSections() (sections []section) {
	locator := newLineLocator(d.getTextIndex().runs)
	add := func(s section, run *placedRun) {
		if run != nil {
			s.Page, s.Y = run.page, run.getBaseline()
			sections = append(sections, s)
		}
	}
	sitePages := slices.DeleteFunc(html.ListPages(d.book.Doc), func(p html.Page) bool {
		return p.Document != d.source.Name
	})
	if len(sitePages) == 0 {
		return nil
	}
	chapters := d.source.Chapters
	if d.source.Layout == doc.LayoutBook {
		chapters = slices.Concat(d.source.SplitMatter())
	}
	for i, chapter := range chapters {
		siteFile := sitePages[min(i, len(sitePages)-1)].File
		if chapter.FirstHeading() == nil {
			add(section{Title: chapter.Title, SiteFile: siteFile}, locator.takeRun(chapter.AllInlines()))
		}
		for block := range chapter.AllBlocks() {
			if heading, ok := block.(*doc.Heading); ok {
				s := section{
					Title: doc.Plain(heading.Inlines), Level: heading.Level, SiteFile: siteFile, SiteID: heading.ID,
				}
				if len(sitePages) < len(chapters) { // The chapters share one page.
					s.SiteID = heading.DocumentID
				}
				add(s, locator.takeRun(doc.Inlines(heading.Inlines)))
			}
		}
	}
	return sections
}
