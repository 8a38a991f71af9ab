package epub

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/source/markup"
	"rulebook/internal/write/fragment"
)

// defaultContentsDepth is the depth of the table of contents if the book sets none. Parts do not count as a level.
const defaultContentsDepth = 3

// navEntry is an entry in the table of contents.
type navEntry struct {
	label, url string
	level      int
	role       doc.OutlineRole
	children   []*navEntry
}

func (p *publication) renderNavigation() []byte {
	contents := p.buildContents()
	if len(contents) == 0 {
		contents = append(contents, &navEntry{label: p.title(), url: "title.xhtml"})
	}
	start := contents[max(0, slices.IndexFunc(contents, func(e *navEntry) bool { return !e.role.Front }))]
	translate := func(key string) string { return markup.Escape(p.book.Locale().Translate(key)) }
	w := fragment.New(fragment.Hooks{})
	w.WriteRaw(`<nav epub:type="toc" role="doc-toc" id="toc" class="toc">`, "\n<h1>", translate("contents"), "</h1>\n")
	writeEntries(w, contents, 1, cmp.Or(p.book.GetPrint(p.document).ContentsDepth, defaultContentsDepth))
	w.WriteRaw("</nav>\n", `<nav epub:type="landmarks" hidden="hidden">`, "\n<ol>\n",
		`<li><a epub:type="cover" href="cover.xhtml">`, translate("cover"), "</a></li>\n",
		`<li><a epub:type="toc" href="nav.xhtml#toc">`, translate("contents"), "</a></li>\n",
		`<li><a epub:type="bodymatter"`, fragment.FormatAttr("href", start.url), ">", translate("start_reading"),
		"</a></li>\n</ol>\n</nav>\n")
	return p.renderPage(p.book.Locale().Translate("contents"), "", "frontmatter", w.Bytes())
}

// buildContents returns the table of contents, with each part's chapters nested under it.
func (p *publication) buildContents() (entries []*navEntry) {
	chapterRoles, headingRoles := p.document.OutlineRoles()
	for _, chapter := range slices.Concat(p.document.SplitMatter()) {
		for _, e := range p.buildChapterEntries(chapter, chapterRoles[chapter], headingRoles) {
			switch last := len(entries) - 1; {
			case e.role.Unlisted:
			case e.role.InPart && last >= 0 && entries[last].role.Part:
				entries[last].children = append(entries[last].children, e)
			default:
				entries = append(entries, e)
			}
		}
	}
	return entries
}

// buildChapterEntries nests chapter's headings by level. A heading at the title's level becomes the title's sibling, as
// in a single-file book.
func (p *publication) buildChapterEntries(chapter *doc.Chapter, role doc.OutlineRole,
	headingRoles map[*doc.Heading]doc.OutlineRole) []*navEntry {
	top := &navEntry{label: cmp.Or(strings.TrimSpace(chapter.Title), chapter.Slug), url: p.formatEntryURL(chapter, nil),
		role: role}
	root := &navEntry{level: -1, children: []*navEntry{top}}
	open, skipTitle := []*navEntry{root, top}, chapter.HasTitleHeading()
	for block := range doc.SectionBlocks(chapter.Blocks) {
		heading, ok := block.(*doc.Heading)
		if !ok {
			continue
		}
		if skipTitle {
			top.level, top.role, skipTitle = heading.Level, headingRoles[heading], false
			continue
		}
		next := &navEntry{label: strings.TrimSpace(doc.Plain(heading.Inlines)), url: p.formatEntryURL(chapter, heading),
			level: heading.Level, role: headingRoles[heading]}
		if next.label == "" || next.role.Unlisted {
			continue
		}
		for open[len(open)-1].level >= next.level {
			open = open[:len(open)-1]
		}
		parent := open[len(open)-1]
		parent.children, open = append(parent.children, next), append(open, next)
	}
	return root.children
}

func (p *publication) formatEntryURL(chapter *doc.Chapter, heading *doc.Heading) string {
	return "text/" + fragment.EscapeURL(p.parts.resolveTarget(&doc.Target{Chapter: chapter, Heading: heading}))
}

func writeEntries(w *fragment.Writer, entries []*navEntry, level, depth int) {
	w.WriteRaw("<ol>\n")
	for _, e := range entries {
		class, childLevel := strconv.Itoa(level), level+1
		if e.role.Part {
			class, childLevel = "part", level
		}
		w.WriteRaw(`<li class="toc-`, class, `"><a`, fragment.FormatAttr("href", e.url), ">", markup.Escape(e.label),
			"</a>")
		if len(e.children) > 0 && childLevel <= depth {
			writeEntries(w, e.children, childLevel, depth)
		}
		w.WriteRaw("</li>\n")
	}
	w.WriteRaw("</ol>\n")
}
