package serve

import (
	"cmp"
	"crypto/rand"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"slices"
	"strconv"
	"sync"

	"rulebook/internal/app/build"
	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/parallel"
	"rulebook/internal/typeset"
	"rulebook/internal/typeset/frame"
)

const pageIndexName = "index.json"

// pagePreview holds the frames of a book's documents, from which the PDFs are painted too.
type pagePreview struct {
	documents []*documentPreview
	// imageLoaders maps the name of each image on a painted page to a func() []byte.
	imageLoaders *sync.Map
}

// documentPreview is one laid-out document, with the book that it came from.
type documentPreview struct {
	book   *build.Book
	source *doc.Document
	frames *frame.Document
	// links holds each page's links. They are copied because the next layout reuses their destinations.
	links        [][]pageLink
	getTextIndex func() *textIndex
}

// pageIndex is PageIndex in print/api.js.
type pageIndex struct {
	Documents []documentInfo `json:"documents"`
	// EditID identifies the author's last edit, and Edits has its location in each document that prints it.
	EditID string     `json:"editID"`
	Edits  []location `json:"edits"`
}

type documentInfo struct {
	Name        string     `json:"name"`
	Title       string     `json:"title"`
	Facing      bool       `json:"facing"`
	RightToLeft bool       `json:"rightToLeft"`
	Pages       []pageInfo `json:"pages"`
}

type pageInfo struct {
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
	Label  string  `json:"label"`
}

// location is a y coordinate, in points, on a page of a document. Both are indexes.
type location struct {
	Document int     `json:"document"`
	Page     int     `json:"page"`
	Y        float64 `json:"y"`
}

// pageLink is an area that leads to URL or, if that is "", to Y on Page.
type pageLink struct {
	Box         frame.Box `json:"box"`
	URL         string    `json:"url"`
	Page        int       `json:"page"`
	Y           float64   `json:"y"`
	Description string    `json:"description"`
}

// layOutPages lays out every document. One that has an error keeps its previous pages, if it had any.
func (b *previewBuilder) layOutPages(result *buildResult) {
	defer b.layoutCache.EvictUnused()
	book := b.book
	typesetter, diagnostics := typeset.NewCached(book.Doc, &b.layoutCache)
	if diagnostics.HasErrors() {
		result.addDiagnostics(diagnostics)
		return
	}
	previous := cmp.Or(b.pages.Load(), &pagePreview{imageLoaders: &sync.Map{}})
	documents := make([]*documentPreview, len(book.Doc.Documents))
	documentDiagnostics := make([]diag.List, len(documents))
	parallel.For(len(documents), func(i int) {
		source := book.Doc.Documents[i]
		frames, diagnostics := typesetter.LayoutPages(source, false)
		if documentDiagnostics[i] = diagnostics; !documentDiagnostics[i].HasErrors() {
			documents[i] = newDocumentPreview(book, source, frames)
		} else {
			documents[i] = previous.findDocument(source.Name)
		}
	})
	result.addDiagnostics(append(diagnostics, slices.Concat(documentDiagnostics...)...))
	documents = slices.DeleteFunc(documents, func(document *documentPreview) bool { return document == nil })
	// A page that is still displayed may request one of the previous images.
	preview := &pagePreview{documents, previous.imageLoaders}
	b.pages.Store(preview)
	result.PagesVersion = rand.Text()
	result.Files = map[string][]byte{pageIndexName: encodeJSON(preview.buildIndex(&b.edits))}
}

func newDocumentPreview(book *build.Book, source *doc.Document, frames *frame.Document) *documentPreview {
	d := &documentPreview{book: book, source: source, frames: frames, links: make([][]pageLink, len(frames.Pages))}
	d.getTextIndex = sync.OnceValue(func() *textIndex { return buildTextIndex(frames.Pages) })
	for i, page := range frames.Pages {
		for item, transform := range walkItems(page.Items) {
			if link, ok := item.(frame.Link); ok && (link.URL != "" || link.To != nil) {
				to := cmp.Or(link.To, &frame.Destination{})
				d.links[i] = append(d.links[i],
					pageLink{transform.Bounds(link.Box), link.URL, to.Page, to.Y, link.Description})
			}
		}
	}
	return d
}

func (p *pagePreview) findDocument(name string) *documentPreview {
	for _, document := range p.documents {
		if document.source.Name == name {
			return document
		}
	}
	return nil
}

func (p *pagePreview) buildIndex(edits *editTracker) pageIndex {
	index := pageIndex{EditID: edits.lastEditID}
	for i, document := range p.documents {
		source, frames := document.source, document.frames
		info := documentInfo{Name: source.Name, Title: source.Title, RightToLeft: frames.RightToLeft}
		// A book is shown in spreads whether or not its margins are mirrored.
		info.Facing = frames.Facing || source.Layout == doc.LayoutBook
		for number, page := range frames.Pages {
			info.Pages = append(info.Pages, pageInfo{
				page.Width, page.Height, cmp.Or(page.Label, strconv.Itoa(number+1)),
			})
		}
		index.Documents = append(index.Documents, info)
		if page, y, ok := findNearestItem(frames, edits.lastEdit); ok {
			index.Edits = append(index.Edits, location{i, page, y})
		}
	}
	return index
}

// encodeJSON encodes a value whose numbers are finite. A nil slice becomes an empty array.
func encodeJSON(value any) []byte {
	data, _ := json.Marshal(value, jsontext.AllowInvalidUTF8(true))
	return data
}
