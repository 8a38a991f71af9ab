package prepress

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"image"
	"math"
	"slices"

	"rulebook/internal/doc"
	"rulebook/internal/parallel"
	"rulebook/internal/project/asset"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/raster"
)

// Flattening replaces the transparent items of a page with patches: opaque images of the regions that they affect. A
// patch shows everything that was painted there up to the last such item, and takes its place in the painting order.
// Text is moved above the patch, unless something that is painted later would hide it.

// flattener flattens one document.
type flattener struct {
	document *frame.Document
	renderer *raster.Renderer
	// pixelsPerPoint is the resolution of the patches.
	pixelsPerPoint float64
	// hasExactInks reports whether a CMYK file prints a color with other inks in a shape than in an image. It is nil
	// for
	// another file.
	hasExactInks func(design.Color) bool
	// isTransparent is keyed by the Asset.Path of each raster image.
	isTransparent map[string]bool
}

// leaf is an item that is flattened as a unit.
type leaf struct {
	// item is inside copies of the groups that transform and clip it, and content is the same item without them.
	item, content frame.Item
	bounds        frame.Box
	// source is the index of the page's item that the leaf comes from.
	source                int
	isTransparent, isText bool
}

// patch is a region to rasterize. last is the index of the last leaf that it shows.
type patch struct {
	bounds frame.Box
	last   int
	items  []frame.Item
	key    [sha256.Size]byte
}

// flatten removes all transparency from f.document, and returns the indexes of the pages that got patches. These are
// rendered only when the PDF writer reads them.
func (f *flattener) flatten() (patchedPages []int, err error) {
	pages := f.document.Pages
	if err := f.findTransparentImages(); err != nil {
		return nil, err
	}
	items, errs := make([][]frame.Item, len(pages)), make([]error, len(pages))
	parallel.For(len(pages), func(i int) { items[i], errs[i] = f.flattenPage(pages[i]) })
	// Equal patches, such as those of a page background, share an image.
	assets := map[[sha256.Size]byte]*doc.Asset{}
	for i, page := range pages {
		for k, item := range items[i] {
			if p, ok := item.(*patch); ok {
				if assets[p.key] == nil {
					assets[p.key] = f.newPatchAsset(p, len(assets))
				}
				items[i][k], patchedPages = frame.Image{Box: p.bounds, Asset: assets[p.key]}, append(patchedPages, i)
			}
		}
		page.Items = items[i]
	}
	return slices.Compact(patchedPages), cmp.Or(errs...)
}

// Translate implements frame.Item, so that a patch can hold its position among a page's items.
func (p *patch) Translate(dx, dy float64) frame.Item {
	moved := *p
	moved.bounds.X, moved.bounds.Y = p.bounds.X+dx, p.bounds.Y+dy
	return &moved
}

func (f *flattener) findTransparentImages() error {
	f.isTransparent = map[string]bool{}
	var assets []*doc.Asset
	for _, page := range f.document.Pages {
		for placed := range f.document.PlacedImages(page) {
			if _, isKnown := f.isTransparent[placed.Asset.Path]; !isKnown && !placed.Asset.IsSVG() {
				f.isTransparent[placed.Asset.Path], assets = false, append(assets, placed.Asset)
			}
		}
	}
	isOpaque, errs := make([]bool, len(assets)), make([]error, len(assets))
	parallel.For(len(assets), func(i int) { isOpaque[i], errs[i] = asset.IsOpaque(assets[i]) })
	for i, a := range assets {
		f.isTransparent[a.Path] = !isOpaque[i]
	}
	return cmp.Or(errs...)
}

func (f *flattener) newPatchAsset(p *patch, index int) *doc.Asset {
	name := fmt.Sprint("flattened region ", index+1)
	return &doc.Asset{
		Name: name, Path: name, MediaType: "image/png", ColorChannels: 3,
		Width:  int(math.Round(p.bounds.Width * f.pixelsPerPoint)),
		Height: int(math.Round(p.bounds.Height * f.pixelsPerPoint)),
		Read: func() ([]byte, error) {
			pixels, err := f.renderer.Render(p.items, p.bounds, f.pixelsPerPoint)
			return asset.EncodeOpaquePNG(pixels, 72*f.pixelsPerPoint), err
		},
	}
}

// flattenPage returns the items of page without transparency. Some are of type *patch.
func (f *flattener) flattenPage(page *frame.Page) ([]frame.Item, error) {
	if !f.hasTransparency(page.Items...) {
		return page.Items, nil
	}
	paper := expandBox(frame.Box{Width: page.Width, Height: page.Height}, f.document.Bleed)
	var leaves []leaf
	for i, item := range page.Items {
		leaves = f.appendLeaves(leaves, item, leafContext{source: i, clip: paper, wrap: func(i frame.Item) frame.Item {
			return i
		}})
	}
	if err := f.blendTranslucentText(leaves); err != nil {
		return nil, err
	}
	patches := f.planPatches(leaves, paper)
	// positions holds the index of the leaf after which each leaf is painted, or −1 if it is only in a patch.
	positions := make([]int, len(leaves))
	for i := range leaves {
		var err error
		if positions[i], err = f.choosePosition(leaves, i, patches); err != nil {
			return nil, err
		}
	}
	itemsAt := make([][]frame.Item, len(leaves))
	for _, p := range patches {
		p.collectItems(leaves, positions)
		itemsAt[p.last] = append(itemsAt[p.last], p)
	}
	for i, position := range positions {
		if position >= 0 {
			itemsAt[position] = append(itemsAt[position], leaves[i].item)
		}
	}
	return slices.Concat(itemsAt...), nil
}

// planPatches returns regions that together cover every transparent leaf.
func (f *flattener) planPatches(leaves []leaf, paper frame.Box) (patches []*patch) {
	for i, l := range leaves {
		if !l.isTransparent {
			continue
		}
		if n := len(patches); n > 0 && leaves[patches[n-1].last].source == l.source {
			patches[n-1].bounds, patches[n-1].last = patches[n-1].bounds.Union(l.bounds), i
		} else {
			patches = append(patches, &patch{bounds: l.bounds, last: i})
		}
	}
	// Overlapping patches of similar size are merged. A much larger one, such as a background, may recur on other
	// pages.
	const maxAreaRatio = 8
	var merged []*patch
	for _, p := range patches {
		f.includeExactInks(p, leaves)
		merged = append(slices.DeleteFunc(merged, func(earlier *patch) bool {
			isMerged := intersects(earlier.bounds, p.bounds) && getArea(earlier.bounds) < maxAreaRatio*getArea(p.bounds)
			if isMerged {
				p.bounds = p.bounds.Union(earlier.bounds)
			}
			return isMerged
		}), p)
	}
	for _, p := range merged {
		f.includeExactInks(p, leaves)
		// All patches of a page share a pixel grid, so that they match where they overlap.
		b, scale := intersect(expandBox(p.bounds, 1/f.pixelsPerPoint), paper), f.pixelsPerPoint
		left, top := math.Floor((b.X-paper.X)*scale), math.Floor((b.Y-paper.Y)*scale)
		right, bottom := math.Ceil((b.X+b.Width-paper.X)*scale-1e-6), math.Ceil((b.Y+b.Height-paper.Y)*scale-1e-6)
		p.bounds = frame.Box{
			X: paper.X + left/scale, Y: paper.Y + top/scale, Width: (right - left) / scale,
			Height: (bottom - top) / scale,
		}
	}
	return merged
}

// includeExactInks enlarges p to contain each area that it overlaps and that would be printed with other inks inside a
// patch than outside it. The edge of the patch would otherwise show.
func (f *flattener) includeExactInks(p *patch, leaves []leaf) {
	const maxRuleWidth = 4 // A seam in anything thinner is invisible.
	for isGrowing := f.hasExactInks != nil; isGrowing; {
		isGrowing = false
		for _, l := range leaves[:p.last] {
			if min(l.bounds.Width, l.bounds.Height) > maxRuleWidth && intersects(l.bounds, p.bounds) &&
				!contains(p.bounds, l.bounds) && f.usesExactInks(l.content) {
				p.bounds, isGrowing = p.bounds.Union(l.bounds), true
			}
		}
	}
}

func (f *flattener) usesExactInks(content frame.Item) bool {
	for item := range frame.AllItems([]frame.Item{content}) {
		if i, ok := item.(frame.Image); ok && !i.Asset.IsSVG() && i.Asset.ColorChannels != 3 {
			return true
		} else if ok && i.Asset.IsSVG() && f.usesExactInks(raster.ExpandVectorImage(f.document, i)) {
			return true
		}
		switch fill := toShape(item).Fill.(type) {
		case frame.Solid:
			if fill.Transparency == 0 && f.hasExactInks(fill.Color) {
				return true
			}
		case frame.Gradient:
			if slices.ContainsFunc(fill.Stops, func(stop frame.ColorStop) bool { return f.hasExactInks(stop.Color) }) {
				return true
			}
		}
	}
	return false
}

// choosePosition returns the index of the leaf after which leaves[index] is painted, or −1 to omit it.
func (f *flattener) choosePosition(leaves []leaf, index int, patches []*patch) (int, error) {
	l, position := leaves[index], index
	for _, p := range patches {
		if p.last >= index && intersects(p.bounds, l.bounds) {
			if l.isTransparent || !l.isText && contains(p.bounds, l.bounds) {
				return -1, nil
			}
			position = max(position, p.last)
		}
	}
	if !l.isText {
		return index, nil
	}
	// Text under a faint overlay, such as a watermark, prints better above it than as pixels.
	const maxOverlayAlpha = 0.3 * 255
	overlay := slices.DeleteFunc(slices.Clone(leaves[index+1:position+1]), func(other leaf) bool {
		return other.isText
	})
	pixels, err := f.sample(overlay, l.bounds, false)
	for i := 3; i < len(pixels); i += 4 {
		if float64(pixels[i]) > maxOverlayAlpha {
			return index, err
		}
	}
	return position, err
}

// sample renders the part of leaves inside area, at one pixel per point, on white or on a transparent background.
func (f *flattener) sample(leaves []leaf, area frame.Box, isOnWhite bool) (pixels []byte, err error) {
	var items []frame.Item
	if isOnWhite {
		items = append(items, frame.Rect{Box: expandBox(area, 1), Style: frame.NewFill(white)})
	}
	for _, l := range leaves {
		if intersects(l.bounds, area) {
			items = append(items, l.item)
		}
	}
	if len(items) == 0 {
		return nil, nil
	}
	target := image.NewRGBA(image.Rect(0, 0, max(1, int(area.Width)), max(1, int(area.Height))))
	return target.Pix, f.renderer.Paint(target, items, frame.Translate(-area.X, -area.Y))
}

var white = design.Color{R: 0xFF, G: 0xFF, B: 0xFF}

// blendTranslucentText makes translucent text opaque, in the color that it has over the mean of its backdrop. It skips
// text that lies over other text, and large text on a backdrop that is not nearly uniform.
func (f *flattener) blendTranslucentText(leaves []leaf) error {
	const maxDeviation, maxSmallSize = 24, 24 // in 8-bit levels, and in points
	for i, l := range leaves {
		text, ok := l.content.(frame.Text)
		if !ok || !l.isTransparent {
			continue
		}
		core := expandBox(l.bounds, -min(l.bounds.Width, l.bounds.Height)/4) // The bounds of adjacent lines overlap.
		if slices.ContainsFunc(leaves[:i], func(other leaf) bool {
			return other.isText && intersects(other.bounds, core)
		}) {
			continue
		}
		backdrop := slices.DeleteFunc(slices.Clone(leaves[:i]), func(other leaf) bool { return other.isText })
		pixels, err := f.sample(backdrop, l.bounds, true)
		if err != nil {
			return err
		}
		var sums [4]int
		for k, level := range pixels {
			sums[k%4] += int(level)
		}
		count, deviation := len(pixels)/4, 0
		for k, level := range pixels {
			deviation = max(deviation, int(level)-sums[k%4]/count, sums[k%4]/count-int(level))
		}
		if deviation <= maxDeviation || l.bounds.Height <= maxSmallSize {
			mean := design.Color{R: uint8(sums[0] / count), G: uint8(sums[1] / count), B: uint8(sums[2] / count)}
			text.Color, text.Transparency = text.Color.Mix(mean, text.Transparency), 0
			leaves[i].item, leaves[i].isTransparent, leaves[i].isText = replaceContent(l.item, text), false, true
		}
	}
	return nil
}

// replaceContent returns wrapped, a leaf's item, with content in place of the text inside its groups.
func replaceContent(wrapped, content frame.Item) frame.Item {
	if group, ok := wrapped.(frame.Group); ok {
		group.Items = []frame.Item{replaceContent(group.Items[0], content)}
		return group
	}
	return content
}

// collectItems sets the items that p shows, and the key that identifies them.
func (p *patch) collectItems(leaves []leaf, positions []int) {
	hash := sha256.New()
	fmt.Fprint(hash, p.bounds)
	for i, l := range leaves[:p.last+1] {
		if intersects(l.bounds, p.bounds) && (!l.isText || positions[i] == i) {
			p.items = append(p.items, l.item)
			fmt.Fprintf(hash, "%T%[1]v", l.item) // A pointer is hashed as its address, so shared content matches.
		}
	}
	hash.Sum(p.key[:0])
}
