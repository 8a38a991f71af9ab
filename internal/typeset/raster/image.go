package raster

import (
	"cmp"
	"image"
	"slices"
	"sync"

	"rulebook/internal/doc"
	"rulebook/internal/project/asset"
	"rulebook/internal/typeset/frame"
)

func (c canvas) drawImage(i frame.Image) {
	if c.bounds = c.getPixelBounds(i.Box); c.bounds.Empty() || i.Width <= 0 || i.Height <= 0 {
		return
	}
	if i.Asset.IsSVG() {
		c.drawGroup(ExpandVectorImage(c.document, i))
		return
	}
	toPixels := frame.MapUnitSquare(i.Box).Then(c.matrix)
	width, height := measureUnitSquare(toPixels)
	texture, err := c.images.get(textureKey{i.Asset, min(width, i.Asset.Width), min(height, i.Asset.Height)})
	if c.err = cmp.Or(c.err, err); err != nil {
		return
	}
	paint := c.newSpanPainter(newTextureShader(texture, toPixels, false))
	if toPixels.B != 0 || toPixels.C != 0 {
		c.scanner.fill(i.Outline().Transform(c.matrix), false, c.bounds, paint)
		return
	}
	// As in PDF viewers, an upright image covers whole pixels, so that adjacent images show no seam.
	for y := c.bounds.Min.Y; y < c.bounds.Max.Y; y++ {
		paint(y, c.bounds.Min.X, c.bounds.Max.X, 0xFF)
	}
}

// ExpandVectorImage returns the group that is equivalent to i, which shows one of document's VectorImages.
func ExpandVectorImage(document *frame.Document, i frame.Image) frame.Group {
	vector := document.VectorImages[i.Asset.Path]
	if vector == nil {
		return frame.Group{}
	}
	return frame.Group{
		Transform: frame.Scale(1/vector.Width, 1/vector.Height).Then(frame.MapUnitSquare(i.Box)),
		Clip:      frame.Box{Width: vector.Width, Height: vector.Height}.Outline(), Items: vector.Items,
		Element: i.Element,
	}
}

// imageCache holds the most recently used textures, since a background or an icon recurs on many pages.
type imageCache struct {
	mutex sync.Mutex
	// entries is ordered from the least to the most recently used.
	entries []imageCacheEntry
}

type textureKey struct {
	asset         *doc.Asset
	width, height int
}

type imageCacheEntry struct {
	textureKey
	decode func() (*image.RGBA, error)
}

func (c *imageCache) get(key textureKey) (*image.RGBA, error) {
	const maxPixels, maxEntries = 12_000_000, 64
	entry := imageCacheEntry{key, sync.OnceValues(func() (*image.RGBA, error) {
		return asset.DecodeRGBA(key.asset, key.width, key.height)
	})}
	c.mutex.Lock()
	if i := slices.IndexFunc(c.entries, func(e imageCacheEntry) bool { return e.textureKey == key }); i >= 0 {
		entry = c.entries[i]
		c.entries = slices.Delete(c.entries, i, i+1)
	}
	pixelCount := key.width * key.height
	for i, older := range slices.Backward(c.entries) {
		if pixelCount += older.width * older.height; pixelCount > maxPixels || len(c.entries)-i >= maxEntries {
			c.entries = slices.Delete(c.entries, 0, i+1)
			break
		}
	}
	c.entries = append(c.entries, entry)
	c.mutex.Unlock()
	return entry.decode()
}
