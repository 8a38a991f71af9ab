package pdf

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"strconv"
	"strings"
)

const producer = "Rulebook"

func (r *renderer) getTitle() string { return cmp.Or(r.document.Title, "Untitled") }

// addInfo omits the dates, so that the output is deterministic.
func (r *renderer) addInfo() int {
	var info buffer
	for _, entry := range [][2]string{
		{"/Title", r.getTitle()}, {"/Author", r.document.Author}, {"/Subject", r.document.Subject},
		{"/Producer", producer},
	} {
		if entry[1] != "" {
			info.write(entry[0]).writeText(entry[1])
		}
	}
	if r.options.IsPDFX {
		writePDFXInfo(&info)
	}
	return r.file.addObject(object{entries: info})
}

func (r *renderer) buildXMP() []byte {
	var b bytes.Buffer
	b.WriteString("<?xpacket begin=\"\uFEFF\" id=\"W5M0MpCehiHzreSzNTczkc9d\"?>\n" +
		`<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">` +
		`<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/"` +
		` xmlns:pdf="http://ns.adobe.com/pdf/1.3/" xmlns:pdfuaid="http://www.aiim.org/pdfua/ns/id/">` + "\n")
	property := func(opening, value, closing string) {
		if value != "" {
			b.WriteString(opening)
			_ = xml.EscapeText(&b, []byte(value)) // writing to memory cannot fail
			b.WriteString(closing + "\n")
		}
	}
	const alternative = `<rdf:Alt><rdf:li xml:lang="x-default">`
	property("<dc:title>"+alternative, r.getTitle(), "</rdf:li></rdf:Alt></dc:title>")
	property("<dc:description>"+alternative, r.document.Subject, "</rdf:li></rdf:Alt></dc:description>")
	property("<dc:creator><rdf:Seq><rdf:li>", r.document.Author, "</rdf:li></rdf:Seq></dc:creator>")
	property("<pdf:Producer>", producer, "</pdf:Producer>")
	if r.tagged {
		property("<pdfuaid:part>", "1", "</pdfuaid:part>")
	}
	b.WriteString("</rdf:Description></rdf:RDF></x:xmpmeta>\n<?xpacket end=\"r\"?>")
	return b.Bytes()
}

// addCatalog writes the document catalog, and returns its object number.
func (r *renderer) addCatalog() int {
	catalog := new(buffer).write("/Type/Catalog/Pages ").writeRef(r.pageTree)
	if r.options.IsPDFX { // The other entries are newer than PDF 1.3, or only for viewers.
		r.writeOutputIntent(catalog)
		return r.file.addObject(object{entries: *catalog})
	}
	metadata := r.file.addObject(object{entries: buffer("/Type/Metadata/Subtype/XML"), stream: r.buildXMP()})
	catalog.write("/Metadata ").writeRef(metadata)
	r.writeForm(catalog)
	if len(r.document.Outline) > 0 {
		catalog.write("/PageMode/UseOutlines/Outlines ").writeRef(r.addOutline())
	}
	if r.document.Facing && !r.booklet {
		catalog.write("/PageLayout/TwoPageRight")
	}
	catalog.write("/Lang").writeText(cmp.Or(r.document.Lang, "en")).write("/ViewerPreferences<</DisplayDocTitle true")
	if r.document.RightToLeft {
		catalog.write("/Direction/R2L")
	}
	if r.booklet {
		catalog.write("/PrintScaling/None/Duplex/").write(r.sheets[0].getDuplexMode()).write(">>")
	} else {
		catalog.write(">>")
		r.writePageLabels(catalog)
	}
	if r.tagged {
		catalog.write("/MarkInfo<</Marked true>>/StructTreeRoot ").writeRef(r.structureRoot)
	}
	return r.file.addObject(object{entries: *catalog})
}

// getDuplexMode returns the duplex mode that flips a booklet's sheet about the edge parallel to the fold.
func (s imposedSheet) getDuplexMode() string {
	if s.width > s.height {
		return "DuplexFlipShortEdge"
	}
	return "DuplexFlipLongEdge"
}

// writePageLabels makes the viewer show the printed page numbers.
func (r *renderer) writePageLabels(catalog *buffer) {
	catalog.write("/PageLabels<</Nums[")
	expected := 0
	for i, page := range r.document.Pages {
		label := cmp.Or(page.Label, strconv.Itoa(i+1))
		number, err := strconv.Atoi(label)
		switch {
		case err != nil || strings.ContainsAny(label[:1], "0+-"):
			catalog.writeInt(i).write("<</P").writeText(label).write(">>")
			expected = 0
			continue
		case number != expected:
			catalog.writeInt(i).write("<</S/D/St ").writeInt(number).write(">>")
		}
		expected = number + 1
	}
	catalog.write("]>>")
}
