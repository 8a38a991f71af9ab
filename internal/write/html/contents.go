package html

import (
	"html/template"
	"slices"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/source/markup"
	"rulebook/internal/write/fragment"
)

// contentsRadius is the number of chapters that the sidebar lists before and after the current one. Without a bound, a
// site's size would be quadratic in its chapter count. The title page lists every chapter.
const contentsRadius = 100

// outlineItem is a section of a page, with its subsections.
type outlineItem struct {
	anchor, label string
	level         int
	children      []*outlineItem
}

// defaultOutlineDepth is the number of section levels that are listed if the book sets no contents depth.
const defaultOutlineDepth = 2

// buildOutline returns the page's sections, except title, down to p.outlineDepth levels.
func (p *page) buildOutline(title *doc.Heading) []*outlineItem {
	root := &outlineItem{}
	open := []*outlineItem{root}
	for _, chapter := range p.chapters {
		for block := range doc.SectionBlocks(chapter.Blocks) {
			h, ok := block.(*doc.Heading)
			if !ok || h == title || h.Has(doc.ClassUnlisted) || p.headingRoles[h].Unlisted {
				continue
			}
			item := &outlineItem{anchor: p.getHeadingID(h), label: strings.TrimSpace(doc.Plain(h.Inlines)),
				level: p.headingRoles[h].Level(h)}
			if item.label == "" {
				continue
			}
			for open[len(open)-1].level >= item.level {
				open = open[:len(open)-1]
			}
			if parent := open[len(open)-1]; len(open) <= p.outlineDepth {
				parent.children = append(parent.children, item)
			}
			open = append(open, item)
		}
	}
	return root.children
}

// renderContents returns the sidebar's table of contents, with the sections of current expanded.
func (s *site) renderContents(current *page) template.HTML {
	w := fragment.New(fragment.Hooks{})
	first, last := max(1, current.sequenceIndex-contentsRadius),
		min(len(s.sequence), current.sequenceIndex+contentsRadius+1)
	const typicalItemLength = 80
	w.Grow((last - first) * typicalItemLength)
	var generatedPages []*page
	groups := groupByDocument(s.sequence[first:last])
	for _, group := range groups {
		if group[0].document == nil {
			generatedPages = group
			continue
		}
		if s.hasSeveralBooks() {
			w.WriteRaw(`<p class="group">`, markup.Escape(group[0].document.Title), "</p>\n")
		}
		writePageList(w, group, current)
	}
	if first > 1 || last < len(s.sequence) {
		w.WriteRaw(`<ol><li><a href="`, coverFile, `"`, s.messages.formatLangAttr(), ">",
			markup.Escape(s.book.Locale().Translate("all_chapters")), "</a></li></ol>\n")
	}
	writePageList(w, append(generatedPages[:len(generatedPages):len(generatedPages)], s.screens...), current)
	if s.hasBookIndex {
		w.WriteRaw(`<ol><li><a rel="up" href="../`, coverFile, `"`, s.messages.formatLangAttr(), ">",
			markup.Escape(s.book.Locale().Translate("all_books")), "</a></li></ol>\n")
	}
	w.WriteRaw(`<button type="button" class="shade" hidden popovertarget="rb:contents" popovertargetaction="hide"`,
		fragment.FormatAttr("aria-label", s.book.Locale().Translate("close")), "></button>")
	return template.HTML(w.String())
}

// hasSeveralBooks reports whether more than one document has the book layout.
func (s *site) hasSeveralBooks() bool { return len(s.book.Documents)-len(s.screens) > 1 }

func groupByDocument(pages []*page) [][]*page {
	var groups [][]*page
	start := 0
	for i := 1; i <= len(pages); i++ {
		if i == len(pages) || pages[i].document != pages[start].document {
			groups, start = append(groups, pages[start:i]), i
		}
	}
	return groups
}

// writePageList lists pages, skipping unlisted ones and nesting each part's chapters under it.
func writePageList(w *fragment.Writer, pages []*page, current *page) {
	pages = slices.DeleteFunc(slices.Clone(pages), func(p *page) bool { return p.role.Unlisted })
	for len(pages) > 0 {
		first, end := pages[0], 1
		for end < len(pages) && !pages[end].role.Part &&
			(pages[end].role.InPart || !first.role.Part && !first.role.InPart) {
			end++
		}
		if first.role.Part {
			w.WriteRaw(`<ul class="parts"><li>`)
			writePageLink(w, first, current)
			writeChapterList(w, pages[1:end], current)
			w.WriteRaw("</li></ul>\n")
		} else {
			writeChapterList(w, pages[:end], current)
		}
		pages = pages[end:]
	}
}

func writeChapterList(w *fragment.Writer, pages []*page, current *page) {
	if len(pages) == 0 {
		return
	}
	w.WriteRaw("<ol>\n")
	for _, p := range pages {
		if p == current {
			w.WriteRaw(formatContentsItem(p, current))
		} else {
			w.WriteRaw(p.contentsItem)
		}
	}
	w.WriteRaw("</ol>\n")
}

func formatContentsItem(p, current *page) string {
	w := fragment.New(fragment.Hooks{})
	if p.nested {
		w.WriteRaw(`<li class="nested">`)
	} else {
		w.WriteRaw("<li>")
	}
	writePageLink(w, p, current)
	w.WriteRaw("</li>\n")
	return w.String()
}

func writePageLink(w *fragment.Writer, p, current *page) {
	state := ""
	if p == current {
		state = "page"
	}
	w.WriteRaw("<a", fragment.FormatAttr("href", p.url), fragment.FormatAttr("aria-current", state), ">",
		markup.Escape(p.title), "</a>")
	if p == current {
		writeSectionList(w, p.outline)
	}
}

func writeSectionList(w *fragment.Writer, items []*outlineItem) {
	if len(items) == 0 {
		return
	}
	w.WriteRaw("<ol>\n")
	for _, item := range items {
		w.WriteRaw("<li><a", fragment.FormatAttr("href", appendFragment("", item.anchor)), ">",
			markup.Escape(item.label), "</a>")
		writeSectionList(w, item.children)
		w.WriteRaw("</li>\n")
	}
	w.WriteRaw("</ol>")
}
