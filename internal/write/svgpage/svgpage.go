// Package svgpage paints one page of frames as SVG, for the preview. It draws
// what the PDF writer does, with each glyph as its outline.
package svgpage

import (
	"bytes"
	"fmt"
	"math"
	"strconv"

	"rulebook/internal/doc"
	"rulebook/internal/source/markup"
	"rulebook/internal/typeset/frame"
)

// ImageURLFunc returns the URL of a raster image that is printed width points wide.
type ImageURLFunc func(asset *doc.Asset, width float64) string

// Paint returns the trimmed page as SVG.
func Paint(document *frame.Document, page *frame.Page, getImageURL ImageURLFunc) []byte {
	p := &painter{
		vectorImages: document.VectorImages,
		getImageURL:  getImageURL,
		glyphs:       map[glyphKey]glyphPath{},
		imageWidths:  map[string]float64{},
	}
	for placed := range document.PlacedImages(page) {
		p.imageWidths[placed.Asset.Path] = max(p.imageWidths[placed.Asset.Path], placed.PrintedWidth)
	}
	p.paintItems(page.Items)
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %s %s"><defs>%s</defs>%s</svg>`,
		formatNumber(page.Width), formatNumber(page.Height), &p.defs, &p.body)
}

type painter struct {
	vectorImages    map[string]*frame.VectorImage
	getImageURL     ImageURLFunc
	defs, body      bytes.Buffer
	glyphs          map[glyphKey]glyphPath
	definitionCount int
	// imageWidths holds the largest printed width of each image, keyed by its path.
	imageWidths map[string]float64
}

func formatNumber(x float64) string { return strconv.FormatFloat(math.Round(x*1e4)/1e4, 'f', -1, 64) }

func (p *painter) write(format string, args ...any) { fmt.Fprintf(&p.body, format, args...) }

// addDefinition adds an element to the definitions, and returns its id.
func (p *painter) addDefinition(tag, attributes, content string) string {
	p.definitionCount++
	id := "d" + strconv.Itoa(p.definitionCount)
	fmt.Fprintf(&p.defs, `<%s id="%s"%s>%s</%[1]s>`, tag, id, attributes, content)
	return id
}

// renderItems returns the markup of items instead of writing it to the body.
func (p *painter) renderItems(items []frame.Item) string {
	outer := p.body
	p.body = bytes.Buffer{}
	p.paintItems(items)
	inner := p.body.String()
	p.body = outer
	return inner
}

func (p *painter) paintItems(items []frame.Item) {
	for _, item := range items {
		switch item := item.(type) {
		case frame.Text:
			p.paintText(item)
		case frame.Image:
			p.paintImage(item)
		case frame.Group:
			p.paintGroup(item)
		case frame.Shape:
			p.paintShape(item)
		case interface{ Shape() frame.Shape }:
			p.paintShape(item.Shape())
		}
	}
}

func formatBox(b frame.Box) string {
	return fmt.Sprintf(
		` x="%s" y="%s" width="%s" height="%s"`,
		formatNumber(b.X),
		formatNumber(b.Y),
		formatNumber(b.Width),
		formatNumber(b.Height),
	)
}

func (p *painter) paintImage(i frame.Image) {
	vectorImage := p.vectorImages[i.Asset.Path]
	if vectorImage == nil {
		p.write(
			`<image%s preserveAspectRatio="none" href="%s"/>`,
			formatBox(i.Box),
			markup.Escape(p.getImageURL(i.Asset, p.imageWidths[i.Asset.Path])),
		)
		return
	}
	p.write(
		`<svg%s preserveAspectRatio="none" viewBox="0 0 %s %s">`,
		formatBox(i.Box),
		formatNumber(vectorImage.Width),
		formatNumber(vectorImage.Height),
	)
	p.paintItems(vectorImage.Items)
	p.write("</svg>")
}

func (p *painter) paintGroup(g frame.Group) {
	attributes := formatTransform("transform", g.Transform)
	if len(g.Clip) > 0 {
		attributes += ` clip-path="url(#` + p.addDefinition("clipPath", "",
			"<path"+formatPathData(g.Clip)+formatFillRule("clip-rule", g.EvenOdd)+"/>") + `)"`
	}
	if g.Mask != nil {
		region := ` maskUnits="userSpaceOnUse"` + formatBox(frame.ComputeBounds(g.Mask.Items))
		if g.Mask.Alpha {
			region += ` mask-type="alpha"`
		}
		attributes += ` mask="url(#` + p.addDefinition("mask", region, p.renderItems(g.Mask.Items)) + `)"`
	}
	if g.BlendMode != "" {
		attributes += ` style="mix-blend-mode:` + markup.Escape(g.BlendMode) + `"`
	}
	p.write("<g%s%s>", attributes, formatOpacity("opacity", g.Transparency))
	p.paintItems(g.Items)
	p.write("</g>")
}
