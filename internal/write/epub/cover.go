package epub

import (
	"bytes"
	"errors"
	"image/jpeg"

	"rulebook/internal/typeset"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/raster"
)

const (
	// coverHeight is the height of a rendered cover, in pixels.
	coverHeight  = 1600
	coverQuality = 90
	// minCoverAspect is the ratio of height to width from which the book's cover image is used as it is.
	minCoverAspect = 1.2
)

// addCover adds the cover image to the manifest, and returns its path. It is the book's image if that is in portrait
// format, and otherwise the PDF's cover page. That is a JPEG, because e-readers' libraries rarely display SVG.
func (p *publication) addCover() (string, error) {
	if image := p.book.Cover; image != nil && float64(image.Height) >= minCoverAspect*float64(image.Width) {
		return p.addImage(image), nil
	}
	pages, diagnostics := typeset.LayoutCover(p.book, p.document)
	if p.diagnostics.Add(diagnostics...); pages == nil {
		return "", errors.New("the cover could not be laid out")
	}
	page := pages.Pages[0]
	bounds := frame.Box{Width: page.Width, Height: page.Height}
	pixels, err := raster.NewRenderer(pages).Render(page.Items, bounds, coverHeight/max(page.Width, page.Height))
	if err != nil {
		return "", err
	}
	var data bytes.Buffer
	err = jpeg.Encode(&data, pixels, &jpeg.Options{Quality: coverQuality})
	item := manifestItem{path: "cover.jpg", mediaType: "image/jpeg", data: data.Bytes()}
	p.items = append(p.items, item)
	return item.path, err
}
