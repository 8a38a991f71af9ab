package serve

import (
	"math"
	"net/url"
	"strconv"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/project/asset"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/write/svgpage"
)

// pageContent is PageContent in print/api.js.
type pageContent struct {
	SVG     string       `json:"svg"`
	Links   []pageLink   `json:"links"`
	Anchors []textAnchor `json:"anchors"`
}

// getResource returns what the print view requests under pagesPath, or nil if there is no such resource.
func (p *pagePreview) getResource(name string, query url.Values) []byte {
	if p == nil {
		return nil
	}
	if load, ok := p.imageLoaders.Load(name); ok {
		return load.(func() []byte)()
	}
	document := p.findDocument(query.Get("document"))
	if document == nil {
		return nil
	}
	// A missing or malformed number is 0.
	pageIndex, _ := strconv.Atoi(query.Get("page"))
	x, _ := strconv.ParseFloat(query.Get("x"), 64)
	y, _ := strconv.ParseFloat(query.Get("y"), 64)
	switch name {
	case "sections.json":
		return encodeJSON(document.listSections())
	case "search.json":
		return encodeJSON(document.getTextIndex().search(query.Get("text")))
	case "anchor.json":
		return encodeJSON(document.getTextIndex().findAnchor(query.Get("text"), pageIndex, y))
	}
	if pageIndex < 0 || pageIndex >= len(document.frames.Pages) {
		return nil
	}
	page := document.frames.Pages[pageIndex]
	switch name {
	case "page.json":
		return encodeJSON(pageContent{
			SVG:   string(svgpage.Paint(document.frames, page, p.registerImage)),
			Links: document.links[pageIndex], Anchors: buildTextIndex([]*frame.Page{page}).listAnchors(),
		})
	case "source.json":
		if pos := document.findSourceAt(page, frame.Point{X: x, Y: y}); pos.File != "" {
			return encodeJSON(pos.String())
		}
		return encodeJSON("")
	}
	return nil
}

// registerImage returns the URL of a copy of image for a printed width in points.
func (p *pagePreview) registerImage(image *doc.Asset, width float64) string {
	// pixelsPerPoint is sharp on a high-density display at the default zoom. Widths are powers of two, so that
	// resizing an image creates few copies.
	const pixelsPerPoint, minPixels = 2.5, 512
	pixels := minPixels << max(0, int(math.Ceil(math.Log2(max(width, 1)*pixelsPerPoint/minPixels))))
	name := strconv.Itoa(pixels) + "/" + strings.ReplaceAll(image.Path, ".", "-")
	p.imageLoaders.LoadOrStore(name, func() []byte {
		copies, err := asset.DeriveCopies(image, []int{pixels}, true)
		if err != nil {
			return nil // The site's build reports a corrupt image.
		}
		return copies[0].Data
	})
	return pagesPath + name
}
