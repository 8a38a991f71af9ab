// Package epub writes each document as an EPUB 3 file.
package epub

import (
	"archive/zip"
	"bytes"
	_ "embed"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/klauspost/compress/flate"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/highlight"
	"rulebook/internal/write"
	"rulebook/internal/write/stylesheet"
)

const (
	xhtmlType = "application/xhtml+xml"
	// contentDirectory contains every file of the publication.
	contentDirectory = "EPUB/"
	// coverItemIndex is the cover image's index in the manifest.
	coverItemIndex = 0
)

//go:embed style.css
var baseStylesheet string

// Write writes <doc>.epub for each document.
func Write(book *design.Book, _ write.Options) ([]write.File, diag.List) {
	var files []write.File
	var diagnostics diag.List
	for _, document := range book.Documents {
		p := &publication{book: book, document: document, imagePaths: map[string]string{}}
		data, err := p.build()
		if diagnostics.Add(p.diagnostics...); err != nil {
			diagnostics.Errorf(document.Pos, "cannot write %s.epub: %v", document.Name, err)
			continue
		}
		files = append(files, write.File{Path: document.Name + ".epub", Data: data})
	}
	return files, diagnostics
}

// publication is the state of one document's conversion to EPUB.
type publication struct {
	book     *design.Book
	document *doc.Document
	items    []manifestItem
	// imagePaths maps an asset's path to the path of its manifest item.
	imagePaths  map[string]string
	parts       partition
	plotCount   int
	diagnostics diag.List
}

// manifestItem is a file in the manifest. The XHTML items form the spine, in order.
type manifestItem struct {
	path, mediaType, properties string
	data                        []byte
}

func (p *publication) build() ([]byte, error) {
	coverPath, err := p.addCover()
	if err != nil {
		return nil, err
	}
	p.parts = splitDocument(p.document)
	p.items[coverItemIndex].properties = "cover-image"
	lookStyles := stylesheet.BuildForEPUB(p.book.Look,
		strings.ReplaceAll(cssVariables, "ACCENT", p.book.Look.Accent.Hex()))
	p.items = append(p.items,
		manifestItem{path: "style.css", mediaType: "text/css", data: append(p.buildStylesheet(), lookStyles.Text...)},
		manifestItem{path: "cover.xhtml", mediaType: xhtmlType, data: p.renderCoverPage(coverPath)},
		manifestItem{path: "title.xhtml", mediaType: xhtmlType, data: p.renderTitlePage()})
	front, _, _ := p.document.SplitMatter()
	navIndex := len(p.items)
	for _, part := range p.parts.parts {
		page := p.renderTextPage(part)
		p.items = append(p.items, manifestItem{path: "text/" + part.name, mediaType: xhtmlType, data: page})
		if slices.Contains(front, part.chapter) {
			navIndex = len(p.items)
		}
	}
	p.items = slices.Insert(p.items, navIndex,
		manifestItem{path: "nav.xhtml", mediaType: xhtmlType, properties: "nav", data: p.renderNavigation()})
	if p.book.BackCover != nil && p.document.Layout == doc.LayoutBook {
		page := p.renderBackCoverPage(p.addImage(p.book.BackCover))
		p.items = append(p.items, manifestItem{path: "back-cover.xhtml", mediaType: xhtmlType, data: page})
	}
	for _, file := range lookStyles.Files {
		data, err := file.Read()
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(p.items, func(i manifestItem) bool { return i.path == file.Path }) {
			p.items = append(p.items, manifestItem{path: file.Path, mediaType: file.MediaType, data: data})
		}
	}
	return p.buildArchive()
}

// cssVariables are the custom properties that every look may use. The reading system chooses the text and background
// colors, so fills are translucent.
const cssVariables = `--accent: ACCENT; --band: ACCENT; --on-band: #fff; --ink: currentColor; --muted: #777;` +
	` --rule: #999;
--paper: transparent; --surface: rgba(128, 128, 128, 0.12); --tint: color-mix(in srgb, ACCENT 10%, transparent);
--font-body: serif; --font-heading: sans-serif; --font-table: sans-serif; --font-code: monospace`

func (p *publication) buildStylesheet() []byte {
	css := strings.ReplaceAll(baseStylesheet, "ACCENT", p.book.Look.Accent.Hex())
	if p.book.Direction() == doc.RightToLeft { // Older reading systems lack logical properties.
		css = strings.NewReplacer(".right", ".right", "left", "right", "right", "left").Replace(css)
	}
	return []byte(css + "\n" + highlight.CSS(highlight.Class.Light) +
		"\n@media (prefers-color-scheme: dark) {\n" + highlight.CSS(highlight.Class.Dark) + "}\n")
}

const containerXML = xmlDeclaration + `<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container">
<rootfiles><rootfile full-path="` + contentDirectory +
	`package.opf" media-type="application/oebps-package+xml"/></rootfiles>
</container>
`

func (p *publication) buildArchive() ([]byte, error) {
	var out bytes.Buffer
	a := zipWriter{zip: zip.NewWriter(&out)}
	a.add("mimetype", []byte("application/epub+zip"), zip.Store)
	a.add("META-INF/container.xml", []byte(containerXML), zip.Deflate)
	a.add(contentDirectory+"package.opf", p.renderPackageDocument(), zip.Deflate)
	for _, item := range p.items {
		method := zip.Deflate
		if strings.HasPrefix(item.mediaType, "image/") {
			method = zip.Store // Images are already compressed.
		}
		a.add(contentDirectory+item.path, item.data, method)
	}
	if a.err == nil {
		a.err = a.zip.Close()
	}
	return out.Bytes(), a.err
}

// zipWriter writes entries with a fixed date, sizes in the local header and no extra fields, as EPUB requires of the
// first entry.
type zipWriter struct {
	zip      *zip.Writer
	deflater *flate.Writer
	err      error
}

func (a *zipWriter) add(name string, data []byte, method uint16) {
	const firstOfJanuary2000, zipVersion = (2000-1980)<<9 | 1<<5 | 1, 20
	header := &zip.FileHeader{
		Name: name, Method: method, ReaderVersion: zipVersion, CreatorVersion: zipVersion,
		CRC32: crc32.ChecksumIEEE(data), UncompressedSize64: uint64(len(data)),
	}
	header.ModifiedDate = firstOfJanuary2000 //nolint:staticcheck // CreateRaw ignores the newer field.
	if method == zip.Deflate {
		data = a.deflate(data)
	}
	header.CompressedSize64 = uint64(len(data))
	if a.err != nil {
		return
	}
	entry, err := a.zip.CreateRaw(header)
	if a.err = err; err == nil {
		_, a.err = entry.Write(data)
	}
}

// deflate cannot fail: its level is valid, and it writes to memory.
func (a *zipWriter) deflate(data []byte) []byte {
	var out bytes.Buffer
	if a.deflater == nil {
		a.deflater, _ = flate.NewWriter(&out, flate.DefaultCompression)
	}
	a.deflater.Reset(&out)
	_, _ = a.deflater.Write(data)
	_ = a.deflater.Close()
	return out.Bytes()
}
