// Package asset loads a book's images, removes their private metadata, and derives the renditions that each output
// format needs. Loading decodes no pixels, and does not keep a large file in memory.
package asset

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"image/gif"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	_ "golang.org/x/image/webp" // It registers its format with package image.

	"rulebook/internal/doc"
	"rulebook/internal/source"
)

const (
	// maxPixels limits one image, for example to 20,000 × 20,000.
	maxPixels = 400_000_000
	// maxRetainedBytes is the size of the largest file that stays in memory.
	maxRetainedBytes = 256 << 10
)

// loadCache maps a path to its loadCacheEntry, so that the preview does not reload every image after each edit.
var loadCache sync.Map

type loadCacheEntry struct {
	info  os.FileInfo
	asset *doc.Asset
}

// Load loads the image file at path, which must be inside root.
func Load(root *source.Root, path string) (*doc.Asset, error) {
	resolved, info, err := root.StatImage(path)
	if err != nil {
		return nil, err
	}
	key := [2]string{path, resolved}
	if cached, ok := loadCache.Load(key); ok {
		entry := cached.(loadCacheEntry)
		if os.SameFile(entry.info, info) && entry.info.Size() == info.Size() &&
			entry.info.ModTime().Equal(info.ModTime()) {
			return entry.asset, nil
		}
	}
	// A file that was just written may be written again within the resolution of its timestamp.
	isCacheable := time.Since(info.ModTime()) > 2*time.Second
	data, err := os.ReadFile(resolved)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", filepath.ToSlash(path), errors.Unwrap(err))
	}
	image, err := decodeImage(filepath.ToSlash(path), data, func(linked string) (string, []byte, error) {
		isCacheable, linked = false, filepath.Join(filepath.Dir(path), linked)
		data, err := root.ReadBytes(linked)
		return filepath.ToSlash(linked), data, err
	})
	if err != nil {
		return nil, err
	}
	if len(data) > maxRetainedBytes && !image.IsSVG() {
		setReader(image.Asset, newFileReader(image.Name, resolved, crc32.ChecksumIEEE(data)))
	}
	if isCacheable {
		loadCache.Store(key, loadCacheEntry{info, image.Asset})
	}
	return image.Asset, nil
}

// setReader makes read, which returns the file without private metadata, the source of the raster image a.
func setReader(a *doc.Asset, read func() ([]byte, error)) {
	if a.Read = read; a.ColorChannels == 4 {
		a.ReadCMYK, a.Read = read, func() ([]byte, error) {
			copies, err := DeriveCopies(a, []int{a.Width}, true)
			if err != nil {
				return nil, err
			}
			return copies[0].Data, nil
		}
	}
}

// readSource returns the file of a in its own color space.
func readSource(a *doc.Asset) ([]byte, error) {
	if a.ReadCMYK != nil {
		return a.ReadCMYK()
	}
	return a.Read()
}

// newFileReader returns a doc.Asset.Read that reads the raster image at path again.
func newFileReader(name, path string, checksum uint32) func() ([]byte, error) {
	return func() ([]byte, error) {
		data, err := os.ReadFile(path)
		if err != nil || crc32.ChecksumIEEE(data) != checksum {
			return nil, fmt.Errorf("%s changed during the build; build again", name)
		}
		return stripMetadata(data)
	}
}

// Decode loads a PNG, JPEG, GIF, WebP or SVG from data. The format is detected from data, not from name.
func Decode(name string, data []byte) (*doc.Asset, error) {
	image, err := decodeImage(name, data, rejectLinkedFile)
	if err != nil {
		return nil, err
	}
	return image.Asset, nil
}

// loadedImage is an asset with its content before the removal of private data.
type loadedImage struct {
	*doc.Asset
	source []byte
}

func decodeImage(name string, data []byte, readLinked readFunc) (loadedImage, error) {
	config, format, err := image.DecodeConfig(bytes.NewReader(data))
	var c *container
	switch {
	case errors.Is(err, image.ErrFormat):
		return decodeSVG(name, data, readLinked)
	case err != nil:
	case config.Width <= 0 || config.Height <= 0:
		return loadedImage{}, fmt.Errorf("%s has no pixels", name)
	case config.Width > maxPixels/config.Height:
		return loadedImage{}, fmt.Errorf("%s is %d × %d, over the limit of %d million pixels",
			name, config.Width, config.Height, maxPixels/1_000_000)
	default:
		c, err = parseContainer(data)
	}
	if err != nil {
		return loadedImage{}, newCorruptError(name, format, err)
	}
	a := newAsset(name, "image/"+format, sha256.Sum256(data), c.encode())
	a.Width, a.Height, a.Orientation = config.Width, config.Height, c.orientation
	// Some programs write 1 DPI to mean that the resolution is unknown.
	if min(c.dpiX, c.dpiY) > 1 {
		a.PrintWidth, a.PrintHeight = 72*float64(a.Width)/c.dpiX, 72*float64(a.Height)/c.dpiY
	}
	if swapsAxes(a.Orientation) {
		a.Width, a.Height, a.PrintWidth, a.PrintHeight = a.Height, a.Width, a.PrintHeight, a.PrintWidth
	}
	a.ColorChannels = cmp.Or(c.colorSpace.Channels, 3)
	setReader(a, a.Read)
	table, err := c.colorSpace.ToSRGB()
	if a.NeedsColorConversion = table != nil; err != nil {
		a.UnsupportedFeatures = []string{fmt.Sprintf("its color profile, which is invalid (%v)", err)}
	}
	return loadedImage{a, data}, verifyPixelData(a)
}

// verifyPixelData checks the formats that have no checksum and that are published without being decoded.
func verifyPixelData(a *doc.Asset) (err error) {
	if a.MediaType == "image/jpeg" || a.MediaType == "image/gif" {
		_, err = deriveFiles(a, "verify", func(data []byte) (_ [][]byte, err error) {
			if a.MediaType == "image/jpeg" {
				err = verifyJPEG(data)
			} else {
				_, err = gif.Decode(bytes.NewReader(data))
			}
			return [][]byte{nil}, err
		})
	}
	return err
}

func newCorruptError(name, format string, cause error) error {
	return fmt.Errorf("%s is corrupt, or is an unsupported kind of %s (%w); export it again",
		name, strings.ToUpper(format), cause)
}

var extensions = map[string]string{
	"image/jpeg": ".jpg", "image/png": ".png", "image/gif": ".gif", "image/webp": ".webp", "image/svg+xml": ".svg",
}

// newAsset puts digest in the output path, so that equal names cannot collide and browsers never use a stale file.
// Goldens record that path, so digest is of the author's content, and does not depend on how published is derived.
func newAsset(name, mediaType string, digest [sha256.Size]byte, published []byte) *doc.Asset {
	stem := cmp.Or(source.Slug(strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))), "picture")
	return &doc.Asset{
		Name: name, Path: fmt.Sprintf("images/%s-%x%s", stem, digest[:4], extensions[mediaType]),
		MediaType: mediaType, Digest: digest, Bytes: len(published),
		Read: func() ([]byte, error) { return published, nil },
	}
}
