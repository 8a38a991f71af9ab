package epub

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/source/markup"
	"rulebook/internal/write/fragment"
)

// renderPage wraps body in an XHTML document. root is the relative path from the page to contentDirectory.
func (p *publication) renderPage(title, root, kind string, body []byte) []byte {
	w := fragment.New(fragment.Hooks{})
	w.WriteRaw(xmlDeclaration, "<!DOCTYPE html>\n",
		`<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops"`,
		fragment.FormatAttr("lang", p.lang()), fragment.FormatAttr("xml:lang", p.lang()),
		fragment.FormatAttr("dir", p.book.Direction()), ">\n<head>\n")
	writeElement(w, "title", "", cmp.Or(strings.TrimSpace(title), p.document.Name))
	w.WriteRaw(`<link rel="stylesheet" type="text/css"`, fragment.FormatAttr("href", root+"style.css"),
		" />\n</head>\n")
	bodyClass := "chapter-page"
	if p.document.Layout != doc.LayoutBook {
		bodyClass = string(p.document.Layout) + "-page"
	}
	w.WriteRaw("<body", fragment.FormatAttr("class", bodyClass), fragment.FormatAttr("epub:type", kind), ">\n")
	w.Write(body)
	w.WriteRaw("</body>\n</html>\n")
	return w.Bytes()
}

// writeElement writes an element of plain text, unless the text is blank.
func writeElement(w *fragment.Writer, tag, attrs, text string) {
	if strings.TrimSpace(text) != "" {
		w.WriteRaw("<", tag, attrs, ">", markup.Escape(text), "</", tag, ">\n")
	}
}

func (p *publication) renderCoverPage(path string) []byte {
	body := `<div class="cover"><img role="doc-cover"` + fragment.FormatAttr("src", path) +
		fragment.FormatAttr("alt", p.title()) + " /></div>\n"
	return p.renderPage(p.title(), "", "cover", []byte(body))
}

func (p *publication) renderBackCoverPage(path string) []byte {
	label := p.book.Locale().Translate("back_cover")
	attrs := fragment.FormatAttr("src", path) + fragment.FormatAttr("alt", label)
	return p.renderPage(label, "", "backmatter", []byte(`<div class="cover"><img`+attrs+" /></div>\n"))
}

func (p *publication) renderTitlePage() []byte {
	w := fragment.New(fragment.Hooks{})
	w.WriteRaw(`<section class="title-page" epub:type="titlepage">`, "\n")
	writeElement(w, "h1", "", p.book.Title)
	writeElement(w, "p", ` class="subtitle"`, p.book.CoverSubtitle(p.document))
	writeElement(w, "p", ` class="author"`, p.book.Author)
	writeElement(w, "p", ` class="edition"`, p.book.Edition)
	writeElement(w, "p", ` class="stamp"`, p.document.Stamp)
	w.WriteRaw("</section>\n")
	return p.renderPage(p.title(), "", "frontmatter", w.Bytes())
}

// pageWriter writes one part of a chapter.
type pageWriter struct {
	*publication
	// notes are the footnotes that the page references. Pop-ups work best within one file, so a footnote referenced
	// from two parts is written in both.
	notes []*doc.Note
}

func (p *publication) renderTextPage(part *part) []byte {
	page := &pageWriter{publication: p}
	w := fragment.New(fragment.Hooks{
		Locale:      p.book.Locale(),
		RightToLeft: p.book.Direction() == doc.RightToLeft,
		TargetURL:   p.parts.resolveTarget,
		LinkTargets: p.parts.linkTargets,
		ImageSource: func(image *doc.Image) fragment.ImageSource {
			return fragment.ImageSource{URL: "../" + p.addImage(image.Asset)}
		},
		HeadingID: func(h *doc.Heading) string { return h.DocumentID },
		Plot:      p.writePlot,
		Highlight: true,
		Block:     wrapTable,
		Inline:    page.writeInline,
	})
	w.WriteRaw("<article", w.FormatAttrs(doc.Attrs{Classes: part.chapter.Classes}, "chapter"), ">\n")
	if part.first && part.chapter.NeedsTitle() {
		writeElement(w, "h1", "", part.chapter.Title)
	}
	w.WriteBlocks(part.blocks)
	if len(page.notes) > 0 {
		w.WriteRaw(`<section class="notes">`, "\n")
	}
	for i := 0; i < len(page.notes); i++ { // A footnote may reference further footnotes.
		note := page.notes[i]
		w.WriteRaw(`<aside class="note" epub:type="footnote" role="doc-footnote"`,
			fragment.FormatAttr("id", w.NoteID(note)), ">\n",
			`<a class="note-back" role="doc-backlink"`, fragment.FormatAttr("href", "#"+w.NoteRefID(note)), ">",
			strconv.Itoa(note.Number), ".</a>\n")
		w.WriteBlocks(note.Blocks)
		w.WriteRaw("</aside>\n")
	}
	if len(page.notes) > 0 {
		w.WriteRaw("</section>\n")
	}
	w.WriteRaw("</article>\n")
	return p.renderPage(part.chapter.Title, "../", getMatterType(part.chapter), w.Bytes())
}

func getMatterType(chapter *doc.Chapter) string {
	switch {
	case chapter.Has(doc.ClassFront):
		return "frontmatter"
	case chapter.Has(doc.ClassBack), chapter.Has(doc.ClassBackCover):
		return "backmatter"
	}
	return "bodymatter"
}

// wrapTable wraps a table in a scrolling container, with a smaller font if it is wider than a phone. It reports whether
// block is a table.
func wrapTable(w *fragment.Writer, block doc.Block) bool {
	const phoneWidth = 42 // In characters.
	table, ok := block.(*doc.Table)
	if !ok {
		return false
	}
	class := "table-block"
	if fragment.EstimateMinWidth(table) > phoneWidth {
		class += " crowded"
	}
	w.WriteRaw("<div", fragment.FormatAttr("class", class), ">\n")
	w.WriteDefaultBlock(table)
	w.WriteRaw("</div>\n")
	return true
}

func (p *pageWriter) writeInline(w *fragment.Writer, inline doc.Inline) bool {
	switch n := inline.(type) {
	case *doc.NoteRef:
		p.writeNoteRef(w, n.Note)
		return true
	case *doc.Link:
		if n.Target == nil && !n.Broken {
			external := *n
			external.URL = p.normalizeExternalURL(n.URL, n.Pos)
			external.Broken = external.URL == ""
			w.WriteDefaultInline(&external)
			return true
		}
	case *doc.Image:
		if n.Asset == nil {
			label := []doc.Inline{&doc.Text{Value: cmp.Or(doc.Plain(n.Alt), n.URL)}}
			return p.writeInline(w, &doc.Link{Pos: n.Pos, URL: n.URL, Inlines: label})
		}
	}
	return false
}

func (p *pageWriter) writeNoteRef(w *fragment.Writer, note *doc.Note) {
	id, number := w.ReserveNoteRefID(note), strconv.Itoa(note.Number)
	if id != "" {
		p.notes = append(p.notes, note)
	}
	if w.InLink() {
		w.WriteRaw(`<sup class="note-ref"`, id, ">", number, "</sup>")
		return
	}
	w.WriteRaw(`<sup class="note-ref"><a epub:type="noteref" role="doc-noteref"`, id,
		fragment.FormatAttr("href", "#"+w.NoteID(note)), ">", number, "</a></sup>")
}

// normalizeExternalURL returns rawURL in a form that EPUB allows, or else warns at pos and returns "".
func (p *publication) normalizeExternalURL(rawURL string, pos diag.Pos) string {
	base, anchor, _ := strings.Cut(fragment.EscapeURL(rawURL), "#")
	if strings.HasPrefix(base, "//") {
		base = "https:" + base
	}
	if u, err := url.Parse(base); err == nil && isExternal(u) {
		if anchor != "" {
			return base + "#" + strings.ReplaceAll(anchor, "#", "%23")
		}
		return base
	}
	p.diagnostics.Warnf(pos, "an EPUB can link only to web, mail and telephone URLs, so the link to %s is plain text",
		rawURL)
	return ""
}

func isExternal(u *url.URL) bool {
	switch u.Scheme {
	case "http", "https", "ftp":
		return u.Hostname() != ""
	case "mailto", "tel":
		return u.Opaque != ""
	}
	return false
}
