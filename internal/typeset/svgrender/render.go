// Package svgrender converts SVG to frame items as Chromium would render it, and reports each feature that it omits.
package svgrender

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/memo"
	"rulebook/internal/project/asset"
	"rulebook/internal/project/svg"
	"rulebook/internal/source/lazy"
	"rulebook/internal/typeset/font"
	"rulebook/internal/typeset/frame"
)

// RenderAll sets document.VectorImages. A diagnostic is at the first use of its image or, if that has no position, at
// defaultPos.
func RenderAll(
	document *frame.Document, fonts *font.Set, defaultPos diag.Pos, cache *memo.Cache,
) (diagnostics diag.List) {
	document.VectorImages = map[string]*frame.VectorImage{}
	for _, page := range document.Pages {
		// PlacedImages descends into each vector image as soon as it is in the map.
		for placed := range document.PlacedImages(page) {
			a, pos := placed.Asset, cmp.Or(placed.Pos, defaultPos)
			if !a.IsSVG() || document.VectorImages[a.Path] != nil {
				continue
			}
			result := cache.GetOrCompute(cacheKey{a.Digest, fonts}, func() renderResult {
				return renderAsset(a, fonts)
			})
			if document.VectorImages[a.Path] = result.image; result.err != nil {
				diagnostics.Errorf(pos, "%s cannot be rendered: %v", a.Name, result.err)
			}
			for _, feature := range result.unsupported {
				diagnostics.Warnf(pos, "the PDF draws %s without %s", a.Name, feature)
			}
		}
	}
	return diagnostics
}

type cacheKey struct {
	digest [32]byte
	fonts  *font.Set
}

type renderResult struct {
	image       *frame.VectorImage
	unsupported svg.Features
	err         error
}

const (
	// maxSteps limits the elements and path segments of one image after its references are expanded.
	maxSteps = 5_000_000
	// maxReferenceDepth limits nesting, including that of references.
	maxReferenceDepth = 1000
)

// renderer renders one SVG file.
type renderer struct {
	*svg.Document
	fonts  *font.Set
	images map[*svg.Node]*doc.Asset
	// active holds the elements being rendered, to detect reference cycles.
	active    map[*svg.Node]bool
	stepCount int
}

func renderAsset(a *doc.Asset, fonts *font.Set) renderResult {
	empty := &frame.VectorImage{Width: 1, Height: 1}
	data, readErr := a.Read()
	root, err := svg.Parse(data)
	if err := errors.Join(readErr, err); err != nil {
		return renderResult{image: empty, err: err}
	}
	width, height := svg.NormalizeSize(root)
	r := &renderer{svg.NewDocument(root), fonts, map[*svg.Node]*doc.Asset{}, map[*svg.Node]bool{}, 0}
	canvas := frame.Box{Width: width, Height: height}
	s := computeStyle(root, &style{fontSize: svg.DefaultFontSize, scale: 1, viewport: canvas})
	image := &frame.VectorImage{Width: width, Height: height}
	if background, ok := s.parseColor(cmp.Or(s.declared["background-color"], s.declared["background"])); ok {
		image.Items = []frame.Item{frame.Shape{Outline: canvas.Outline(), Fill: background}}
	}
	transform, _ := parseTransform(s.declared["transform"])
	s.declared["transform-origin"] = cmp.Or(s.declared["transform-origin"], "center")
	content := r.applyEffects(r.renderViewport(root, s, canvas, false), s)
	image.Items = append(image.Items, content.transform(s.applyTransformOrigin(transform, canvas)).items...)
	if r.stepCount > maxSteps {
		return renderResult{image: empty, err: fmt.Errorf(
			"it expands to over %d elements and path segments, or nests references over %d deep", maxSteps,
			maxReferenceDepth)}
	}
	return renderResult{image: image, unsupported: r.Unsupported}
}

// graphic is the rendered form of an element.
type graphic struct {
	items []frame.Item
	// bounds is SVG's bounding box, which ignores strokes, markers and clips.
	bounds frame.Box
}

func (g *graphic) append(other graphic) {
	g.items, g.bounds = append(g.items, other.items...), g.bounds.Union(other.bounds)
}

// wrap makes the items of g those of group.
func (g graphic) wrap(group frame.Group) graphic {
	wrapped := graphic{bounds: group.Transform.Bounds(g.bounds)}
	if group.Items = g.items; len(g.items) > 0 {
		wrapped.items = []frame.Item{group}
	}
	return wrapped
}

func (g graphic) transform(m frame.Matrix) graphic {
	if m.OrIdentity() == (frame.Matrix{}).OrIdentity() {
		return g
	}
	return g.wrap(frame.Group{Transform: m})
}

// enter reports whether n, which may be nil, can be rendered. If so, the caller must call leave.
func (r *renderer) enter(n *svg.Node) bool {
	if len(r.active) > maxReferenceDepth {
		r.stepCount = maxSteps
	}
	if r.stepCount++; r.stepCount > maxSteps || n == nil || r.active[n] {
		return false
	}
	r.active[n] = true
	return true
}

func (r *renderer) leave(n *svg.Node) { delete(r.active, n) }

// resolveResource is Resolve for a paint server, clip path, mask or marker, which Chromium ignores unless it and its
// ancestors are displayed.
func (r *renderer) resolveResource(reference string, elementNames ...string) *svg.Node {
	resource := r.Resolve(reference, elementNames...)
	for n := resource; n != nil && n.Parent != nil; n = n.Parent {
		if n.GetProperty("display") == "none" || n != resource && !r.matchesLanguage(n) {
			return nil
		}
	}
	return resource
}

// unsupportedUnit matches a length whose unit depends on the browser's window or on a line box.
var unsupportedUnit = lazy.Regexp(`^[\d.+-]+(v[whib]|vmin|vmax|ic|r?lh|cap|rem)$`)

func (r *renderer) reportUnsupportedUnits(s *style) {
	for _, name := range [...]string{"x", "y", "width", "height", "r", "stroke-width", "font-size"} {
		if value := s.declared[name]; value != "" && value[len(value)-1] > '9' {
			if match := unsupportedUnit().FindStringSubmatch(value); match != nil {
				r.Unsupported.Addf("the exact size of its lengths in %s", match[1])
			}
		}
	}
}

func (r *renderer) renderChildren(n *svg.Node, s *style) (out graphic) {
	for _, child := range n.Children {
		out.append(r.renderElement(child, s))
	}
	return out
}

var (
	shapeElements    = strings.Fields("path rect circle ellipse line polyline polygon")
	graphicsElements = append(strings.Fields("g use text image svg switch"), shapeElements...)
)

// isRenderable reports whether n is a graphics element for the book's language.
func (r *renderer) isRenderable(n *svg.Node) bool {
	return slices.Contains(graphicsElements, n.Name) && r.matchesLanguage(n)
}

func (r *renderer) matchesLanguage(n *svg.Node) bool {
	getPrimaryTag := func(language string) string {
		primary, _, _ := strings.Cut(strings.ToLower(language), "-")
		return primary
	}
	languages := splitList(n.Get("systemLanguage"))
	return len(languages) == 0 || slices.ContainsFunc(languages, func(language string) bool {
		return getPrimaryTag(language) == getPrimaryTag(cmp.Or(r.fonts.Lang, "en"))
	})
}

func (r *renderer) renderElement(n *svg.Node, parent *style) (out graphic) {
	isValidInClip := n.Name == "text" || n.Name == "use" && parent.name == "clipPath" ||
		slices.Contains(shapeElements, n.Name)
	if !r.isRenderable(n) || parent.isClipPath && !isValidInClip || !r.enter(n) {
		return out
	}
	defer r.leave(n)
	s := computeStyle(n, parent)
	m, isInvertible := parseTransform(s.declared["transform"])
	if s.declared["display"] == "none" || !isInvertible {
		return out
	}
	r.reportUnsupportedUnits(s)
	s.scale *= computeScale(m)
	var offset frame.Matrix
	switch n.Name {
	case "g":
		out = r.renderChildren(n, s)
	case "switch":
		if i := slices.IndexFunc(n.Children, r.isRenderable); i >= 0 {
			out = r.renderElement(n.Children[i], s)
		}
	case "svg":
		out = r.renderViewport(n, s, s.parseBox(n, "100%"), s.clipsOverflow())
	case "use":
		offset = frame.Translate(s.parseX(n.Get("x")), s.parseY(n.Get("y")))
		out = r.renderUse(n, s)
	case "image":
		out = r.renderImage(n, s)
	case "text":
		out = r.renderText(n, s)
	default:
		outline := buildOutline(n, s)
		r.stepCount += len(outline)
		out = r.paintOutline(outline, outline.Bounds(), s, r.renderMarkers(n, outline, s))
	}
	return r.applyEffects(out, s).transform(offset.Then(s.applyTransformOrigin(m, out.bounds)))
}

func (r *renderer) renderUse(n *svg.Node, useStyle *style) graphic {
	target := r.Resolve(n.Get("href"))
	if target == nil {
		return graphic{}
	}
	s := new(*useStyle)
	s.context = useStyle
	if target.Name != "symbol" && target.Name != "svg" {
		return r.renderElement(target, s)
	}
	inner := computeStyle(target, s)
	if s.isClipPath || target.Name == "svg" && inner.declared["display"] == "none" || !r.enter(target) {
		return graphic{}
	}
	defer r.leave(target)
	box := s.parseBox(target, "100%")
	box.Width, box.Height = cmp.Or(s.parseX(n.Get("width")), box.Width), cmp.Or(s.parseY(n.Get("height")), box.Height)
	m, _ := parseTransform(inner.declared["transform"])
	return r.applyEffects(r.renderViewport(target, inner, box, inner.clipsOverflow()), inner).transform(m)
}

// renderViewport renders the children of n, with its viewBox fitted to box.
func (r *renderer) renderViewport(n *svg.Node, s *style, box frame.Box, isClipped bool) graphic {
	if box.Width <= 0 || box.Height <= 0 {
		return graphic{}
	}
	inner := *s
	inner.viewport = parseViewBox(n.Get("viewBox"), box)
	m := fitViewBox(inner.viewport, box, n.Get("preserveAspectRatio"))
	inner.scale *= computeScale(m)
	out := r.renderChildren(n, &inner).transform(m)
	if isClipped {
		return out.wrap(frame.Group{Clip: box.Outline()})
	}
	return out
}

func (r *renderer) renderImage(n *svg.Node, s *style) graphic {
	if _, isDecoded := r.images[n]; !isDecoded {
		r.images[n], _ = asset.DecodeEmbedded(n.Get("href")) // An invalid image was removed when the SVG was loaded.
	}
	image, box := r.images[n], s.parseBox(n, "")
	if image == nil || s.isHidden() || n.Get("width") == "0" || n.Get("height") == "0" {
		return graphic{}
	}
	natural := frame.Box{Width: float64(image.Width), Height: float64(image.Height)}
	switch {
	case box.Width <= 0 && box.Height <= 0:
		box.Width, box.Height = natural.Width, natural.Height
	case box.Width <= 0:
		box.Width = box.Height * natural.Width / natural.Height
	case box.Height <= 0:
		box.Height = box.Width * natural.Height / natural.Width
	}
	aspect := n.Get("preserveAspectRatio")
	out := graphic{[]frame.Item{frame.Image{Box: fitViewBox(natural, box, aspect).Bounds(natural), Asset: image}}, box}
	if strings.Contains(aspect, "slice") && s.clipsOverflow() {
		return out.wrap(frame.Group{Clip: box.Outline()})
	}
	return out
}
