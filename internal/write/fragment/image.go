package fragment

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/project/asset"
	"rulebook/internal/source/markup"
)

// ComputePixelSize returns image's size in CSS pixels, before it is shrunk to fit. Percentages are relative to
// columnWidth.
func ComputePixelSize(image *doc.Image, columnWidth float64) (width, height float64) {
	const pointsPerPixel, em, lineHeight = 0.75, 13.5, 22 // points
	size, _ := asset.ParseSize(image)
	width, height = size.Resolve(asset.SizeContext{Width: columnWidth * pointsPerPixel, Height: columnWidth, Em: em},
		image.Asset)
	if isIcon(image, size) {
		width, height = asset.ShrinkToFit(width, height, width, lineHeight)
	}
	return width / pointsPerPixel, height / pointsPerPixel
}

func isIcon(image *doc.Image, size asset.Size) bool {
	return image.InlineWithText && size == asset.Size{} && image.Placement() == ""
}

// defaultColumnWidth is the width of the site's text column, in CSS pixels.
const defaultColumnWidth = 672

func (w *Writer) writeImageBlock(block *doc.ImageBlock) {
	image, style := *block.Image, ""
	image.Title = ""
	size, _ := asset.ParseSize(&image)
	placement := image.Placement()
	// A floated figure element gets the image's width, so that its caption wraps at that width.
	if isFloated := placement == doc.ClassLeft || placement == doc.ClassRight; isFloated && image.Asset != nil {
		width, _ := ComputePixelSize(&image, defaultColumnWidth)
		style = "width:" + cmp.Or(size.Width, asset.Length{Value: math.Round(width), Unit: "px"}).String()
		if size.Width.Unit == "%" {
			image.Merge(doc.Attrs{Settings: []doc.Setting{{Key: "width", Value: "100%"}}})
		}
		if size == (asset.Size{}) {
			style += ";max-width:45%"
		}
	}
	// The figure takes the id and the classes, and the image keeps what decides its size.
	attrs := doc.Attrs{ID: image.ID, Classes: image.Classes}
	image.ID, image.Classes = "", strings.Fields(placement)
	w.WriteRaw("<figure", w.FormatAttrs(attrs, "picture"), FormatAttr("style", style), ">")
	w.WriteInlines([]doc.Inline{&image})
	w.WriteRaw("\n")
	if len(block.Caption) > 0 {
		w.writeElement("figcaption", "", block.Caption)
	}
	w.WriteRaw("</figure>\n")
}

// writeImage writes image. A remote image becomes a link, so that the page makes no request to another host.
func (w *Writer) writeImage(image *doc.Image) {
	alt := doc.Plain(image.Alt)
	if image.Asset == nil {
		w.writeRemoteImage(image.URL, cmp.Or(alt, image.URL))
		return
	}
	source := ImageSource{URL: image.Asset.Path}
	if w.ImageSource != nil {
		source = w.ImageSource(image)
	}
	size, _ := asset.ParseSize(image)
	var classes []string
	if isIcon(image, size) {
		classes = append(classes, "in-line")
	} else if size == (asset.Size{}) && image.Placement() != "" {
		classes = append(classes, "unsized")
	}
	isZoomable := source.FullSizeURL != "" && alt != "" && !w.inLink
	if isZoomable {
		w.WriteRaw("<a", FormatAttr("href", source.FullSizeURL), ">")
	}
	width, height := ComputePixelSize(image, defaultColumnWidth)
	formatPixels := func(pixels float64) string { return strconv.Itoa(max(1, int(math.Round(pixels)))) }
	w.WriteRaw("<img", FormatAttr("src", source.URL), ` alt="`, markup.Escape(alt), `"`,
		FormatAttr("title", image.Title),
		FormatAttr("width", formatPixels(width)), FormatAttr("height", formatPixels(height)),
		w.FormatAttrs(image.Attrs, classes...),
		FormatAttr("style", formatSizeStyle(size, width/height)), source.Attrs, " />")
	if isZoomable {
		w.WriteRaw("</a>")
	}
}

// ImageSource is an image's location in one output format.
type ImageSource struct {
	// URL is already escaped. Attrs holds extra attributes, as returned by FormatAttr.
	URL, Attrs string
	// FullSizeURL is the URL of a larger version for the image to link to, or "".
	FullSizeURL string
}

// formatSizeStyle returns the CSS for size. It converts a height to a width by aspectRatio, so that the image keeps its
// proportions when a narrow screen shrinks it.
func formatSizeStyle(size asset.Size, aspectRatio float64) string {
	width, height := size.Width, size.Height
	if height.Unit == "%" {
		height.Unit = "vh"
	}
	switch {
	case height.Value == 0 && width.Value == 0:
		return ""
	case height.Value == 0:
		return "width:" + width.String()
	case width.Value == 0:
		height.Value = math.Round(height.Value*aspectRatio*1000) / 1000
		return "width:" + height.String()
	case width.Unit == height.Unit:
		return "width:" + width.String() + ";aspect-ratio:" + strconv.FormatFloat(width.Value/height.Value, 'f', -1, 32)
	}
	return "width:" + width.String() + ";height:" + height.String()
}

func (w *Writer) writeRemoteImage(url, label string) {
	if w.inLink {
		w.WriteText(label)
		return
	}
	w.WriteRaw(`<a class="remote-image"`, FormatAttr("href", EscapeURL(url)), ">", markup.Escape(label), "</a>")
}
