package html

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/parallel"
	"rulebook/internal/project/asset"
	"rulebook/internal/write"
	"rulebook/internal/write/fragment"
)

// Widths in pixels.
const (
	// contentWidth is the width of the text column. minVariantWidth and maxVariantWidth bound an image's resized
	// variants.
	contentWidth, minVariantWidth, maxVariantWidth = 672, 50, 1600
	// An image wider than minZoomableWidth links to its original.
	minZoomableWidth = 2 * maxVariantWidth
)

// imageSet holds the site's images and their resized variants, by the original's path.
type imageSet struct {
	handouts []*doc.Asset
	byPath   map[string]*siteImage
	images   []*siteImage
}

type siteImage struct {
	asset    *doc.Asset
	pos      diag.Pos
	widths   []int
	variants []asset.Copy
	// zoomable is set if a page links to the original.
	zoomable bool
}

// computeDisplayWidth returns image's maximum displayed width in CSS pixels.
func computeDisplayWidth(image *doc.Image) int {
	width, _ := fragment.ComputePixelSize(image, contentWidth)
	if size, _ := asset.ParseSize(image); size == (asset.Size{}) {
		switch image.Placement() {
		case doc.ClassWide, doc.ClassFullPage:
			width = contentWidth
		case doc.ClassLeft, doc.ClassRight:
			width = min(width, contentWidth/2)
		}
	}
	return int(math.Ceil(min(width, contentWidth)))
}

// roundVariantWidth rounds width up to minVariantWidth times a power of two, so that uses of an image share variants.
func roundVariantWidth(width int) int {
	step := minVariantWidth
	for step < min(width, maxVariantWidth) {
		step *= 2
	}
	return step
}

func isZoomable(image *doc.Image) bool {
	return image.Asset.Width > minZoomableWidth && !image.Asset.IsSVG() && computeDisplayWidth(image) > contentWidth/2
}

// collectImages resizes each image for 1x and 2x displays.
func (s *site) collectImages() diag.List {
	s.images.byPath = map[string]*siteImage{}
	add := func(image *doc.Image) {
		p := s.images.byPath[image.Asset.Path]
		if p == nil {
			p = &siteImage{asset: image.Asset, pos: image.Pos}
			s.images.byPath[p.asset.Path], s.images.images = p, append(s.images.images, p)
		}
		p.widths, p.zoomable = append(p.widths, roundVariantWidth(computeDisplayWidth(image)),
			roundVariantWidth(2*computeDisplayWidth(image))), p.zoomable || isZoomable(image)
	}
	if cover := s.book.Cover; cover != nil {
		s.images.images = []*siteImage{{asset: cover, widths: []int{roundVariantWidth(contentWidth)}}}
		s.images.byPath[cover.Path] = s.images.images[0]
	}
	for _, p := range s.pages {
		for _, chapter := range p.chapters {
			for inline := range chapter.AllInlines() {
				if image, ok := inline.(*doc.Image); ok && image.Asset != nil {
					add(image)
				} else if link, ok := inline.(*doc.Link); ok && link.Handout != nil {
					s.images.handouts = append(s.images.handouts, link.Handout)
				}
			}
		}
	}
	diagnostics := make([]diag.List, len(s.images.images))
	parallel.For(len(diagnostics), func(i int) {
		p := s.images.images[i]
		var err error
		if p.variants, err = asset.DeriveCopies(p.asset, p.widths, true); err != nil {
			diagnostics[i].Add(diag.From(p.pos, err))
		}
	})
	return slices.Concat(diagnostics...)
}

// selectVariant returns the narrowest variant that is at least width pixels wide, or else the widest.
func (p *siteImage) selectVariant(width int) asset.Copy {
	i := slices.IndexFunc(p.variants, func(c asset.Copy) bool { return c.Width >= width })
	if i < 0 {
		i = len(p.variants) - 1
	}
	return p.variants[i]
}

func (g *imageSet) getSource(image *doc.Image) fragment.ImageSource {
	p, width := g.byPath[image.Asset.Path], computeDisplayWidth(image)
	source := fragment.ImageSource{URL: p.selectVariant(width).Path, Attrs: ` loading="lazy" decoding="async"`}
	if len(p.variants) > 1 {
		var set []string
		for _, c := range p.variants {
			set = append(set, fmt.Sprintf("%s %dw", c.Path, c.Width))
		}
		sizes := fmt.Sprint(width, "px")
		if width > contentWidth/2 {
			// On a 3x display a 2x variant looks the same, and has half the bytes.
			sizes = fmt.Sprintf("(max-width: %dpx) and (min-resolution: 2.1dppx) 60vw, (max-width: %[1]dpx) 91vw, %s",
				width, sizes)
		}
		source.Attrs += fragment.FormatAttr("srcset", strings.Join(set, ", ")) + fragment.FormatAttr("sizes", sizes)
	}
	if isZoomable(image) {
		source.FullSizeURL = image.Asset.Path
	}
	return source
}

// getCover returns a copy of original whose Path is that of its resized variant, or nil if original is nil.
func (g *imageSet) getCover(original *doc.Asset) *doc.Asset {
	if original == nil {
		return nil
	}
	variant := *original
	variant.Path = g.byPath[original.Path].selectVariant(contentWidth).Path
	return &variant
}

// listVariantPaths lists the paths of each image's variants, narrowest first.
func (g *imageSet) listVariantPaths() [][]string {
	paths := make([][]string, len(g.images))
	for i, p := range g.images {
		for _, c := range p.variants {
			paths[i] = append(paths[i], c.Path)
		}
	}
	return paths
}

func (g *imageSet) listFiles() (files []write.File) {
	for _, p := range g.images {
		for _, c := range p.variants {
			files = append(files, write.File{Path: c.Path, Data: c.Data})
		}
		if p.zoomable && files[len(files)-1].Path != p.asset.Path {
			files = append(files, write.File{Path: p.asset.Path, Read: p.asset.Read})
		}
	}
	for _, handout := range g.handouts {
		if !slices.ContainsFunc(files, func(f write.File) bool { return f.Path == handout.Path }) {
			files = append(files, write.File{Path: handout.Path, Read: handout.Read})
		}
	}
	return files
}
