package epub

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strconv"

	"rulebook/internal/doc"
	"rulebook/internal/write/fragment"
)

const (
	xmlDeclaration = `<?xml version="1.0" encoding="UTF-8"?>` + "\n"
	// EPUB requires a date, but equal books must give equal bytes.
	modificationTime = "2000-01-01T00:00:00Z"
)

func (p *publication) lang() string { return cmp.Or(p.book.Lang, "en") }

// title returns the document's title, prefixed with the book's so that it is unambiguous in a library.
func (p *publication) title() string { return p.book.FullTitle(p.document) }

// computeIdentifier returns a UUID that is the same for every edition, so that a reading app replaces the old copy and
// keeps its bookmarks.
func (p *publication) computeIdentifier() string {
	id := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", p.book.Title, p.book.Author, p.document.Name))
	id[6], id[8] = id[6]&0x0f|0x80, id[8]&0x3f|0x80 // UUID version 8 (custom).
	return fmt.Sprintf("urn:uuid:%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:16])
}

func (p *publication) renderPackageDocument() []byte {
	w := fragment.New(fragment.Hooks{})
	w.WriteRaw(xmlDeclaration, `<package xmlns="http://www.idpf.org/2007/opf" version="3.0" unique-identifier="id"`,
		fragment.FormatAttr("xml:lang", p.lang()), ">\n")
	p.writeMetadata(w)
	w.WriteRaw("<manifest>\n")
	for i, item := range p.items {
		w.WriteRaw("<item", fragment.FormatAttr("id", formatItemID(i)), fragment.FormatAttr("href", item.path),
			fragment.FormatAttr("media-type", item.mediaType), fragment.FormatAttr("properties", item.properties),
			"/>\n")
	}
	w.WriteRaw("</manifest>\n<spine")
	if p.book.Direction() == doc.RightToLeft {
		w.WriteRaw(` page-progression-direction="rtl"`)
	}
	w.WriteRaw(">\n")
	for i, item := range p.items {
		if item.mediaType == xhtmlType {
			w.WriteRaw("<itemref", fragment.FormatAttr("idref", formatItemID(i)), "/>\n")
		}
	}
	w.WriteRaw("</spine>\n</package>\n")
	return w.Bytes()
}

func formatItemID(i int) string { return "item-" + strconv.Itoa(i) }

func (p *publication) writeMetadata(w *fragment.Writer) {
	writeProperty := func(name string, values ...string) {
		for _, value := range values {
			writeElement(w, "meta", fragment.FormatAttr("property", name), value)
		}
	}
	w.WriteRaw(`<metadata xmlns:dc="http://purl.org/dc/elements/1.1/">`, "\n")
	writeElement(w, "dc:identifier", ` id="id"`, p.computeIdentifier())
	writeElement(w, "dc:title", "", p.title())
	writeElement(w, "dc:language", "", p.lang())
	writeElement(w, "dc:creator", "", p.book.Author)
	writeElement(w, "dc:description", "", cmp.Or(p.book.Description, p.book.Subtitle))
	writeProperty("dcterms:modified", modificationTime)
	writeProperty("schema:bookEdition", p.book.Edition)
	writeProperty("schema:accessMode", "textual", "visual")
	writeProperty("schema:accessibilityFeature", "tableOfContents", "structuralNavigation", "readingOrder")
	if p.allImagesHaveAlt() {
		writeProperty("schema:accessibilityFeature", "alternativeText")
		writeProperty("schema:accessModeSufficient", "textual")
	}
	// EPUB 2 reading systems find the cover through this element.
	w.WriteRaw(`<meta name="cover"`, fragment.FormatAttr("content", formatItemID(coverItemIndex)), "/>\n</metadata>\n")
}

func (p *publication) allImagesHaveAlt() bool {
	for _, chapter := range p.document.Chapters {
		for inline := range chapter.AllInlines() {
			if image, ok := inline.(*doc.Image); ok && len(image.Alt) == 0 {
				return false
			}
		}
	}
	return true
}
