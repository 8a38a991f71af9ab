package asset

import (
	"bytes"
	"fmt"
	"image"
	"path"
	"slices"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/project/asset/webp"
)

// Copy is an sRGB rendition of an image for a screen.
type Copy struct {
	// Path has the same form as doc.Asset.Path.
	Path, MediaType string
	Width           int
	Data            []byte
}

// DeriveCopies returns renditions of a at widths, narrowest first. None is wider than the original, which replaces any
// rendition that would not be smaller. WebP and orientation tags are used only if forBrowser is set.
func DeriveCopies(a *doc.Asset, widths []int, forBrowser bool) ([]Copy, error) {
	// A file below either size is not worth recompressing.
	const minBytes, minBytesPerPixel = 20 << 10, 0.2
	widths = slices.Clone(widths)
	for i := range widths {
		widths[i] = min(widths[i], a.Width)
	}
	slices.Sort(widths)
	widths = slices.Compact(widths)
	pixelCount := a.Width * a.Height
	isCompatible := !a.NeedsColorConversion && (forBrowser || a.MediaType != "image/webp" && a.Orientation <= 1)
	isCompact := a.Bytes < minBytes && pixelCount < 16*minCachedPixels ||
		widths[0] == a.Width && float64(a.Bytes) < minBytesPerPixel*float64(pixelCount)
	// A GIF may be animated.
	useOriginal := a.IsSVG() || a.MediaType == "image/gif" || isCompatible && isCompact
	var copies []Copy
	if !useOriginal {
		files, err := deriveFiles(a, fmt.Sprint("copies ", widths, forBrowser), func(data []byte) ([][]byte, error) {
			return encodeCopies(a, data, widths, forBrowser)
		})
		if err != nil {
			return nil, err
		}
		for i, file := range files {
			// A small file with very many pixels still takes too much memory on a phone.
			if useOriginal = isCompatible && len(file) >= a.Bytes && a.Width <= 4*widths[i]; useOriginal {
				break
			}
			_, format, _ := image.DecodeConfig(bytes.NewReader(file))
			stem, mediaType := strings.TrimSuffix(a.Path, path.Ext(a.Path)), "image/"+format
			copies = append(copies, Copy{
				fmt.Sprint(stem, "-", widths[i], extensions[mediaType]), mediaType, widths[i], file,
			})
		}
	}
	if !useOriginal {
		return copies, nil
	}
	data, err := a.Read()
	return append(copies, Copy{a.Path, a.MediaType, a.Width, data}), err
}

// encodeCopies decodes data once, and scales each copy from the next larger one.
func encodeCopies(a *doc.Asset, data []byte, widths []int, forBrowser bool) ([][]byte, error) {
	// Line art, which takes under lineArtBytesPerPixel, and icons are encoded losslessly.
	const quality, lineArtBytesPerPixel, maxIconWidth = 80, 0.3, 200
	computeHeight := func(width int) int { return max(1, (width*a.Height+a.Width/2)/a.Width) }
	width, height := widths[len(widths)-1], computeHeight(widths[len(widths)-1])
	if swapsAxes(a.Orientation) {
		width, height = height, width
	}
	d, err := decodeToSRGB(data, width, height)
	if err != nil {
		return nil, err
	}
	b, isOpaque := d.applyOrientation(a.Orientation), d.isOpaque()
	if isOpaque && !d.isLossy {
		b, _ = b.splitAlpha()
	}
	isLineArt := float64(a.Bytes) < lineArtBytesPerPixel*float64(a.Width*a.Height)
	files := make([][]byte, len(widths))
	for i, width := range slices.Backward(widths) {
		if width < b.width {
			b = b.scale(width, computeHeight(width))
		}
		switch {
		case !d.isLossy && (width <= maxIconWidth || isLineArt), !isOpaque && (!forBrowser || b.height > webp.MaxSide):
			files[i] = encodePNG(b)
		case !isOpaque:
			files[i] = webp.Encode(b.toNRGBA())
		default:
			if files[i], err = encodeJPEG(b, quality); err != nil {
				return nil, err
			}
		}
		if files[i], err = addCopyright(files[i], d.copyright); err != nil {
			return nil, err
		}
	}
	return files, nil
}
