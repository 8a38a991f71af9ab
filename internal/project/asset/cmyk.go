package asset

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"

	"rulebook/internal/doc"
	"rulebook/internal/project/colorspace"
)

// DeriveCMYKLayer returns the opaque image a in the inks of separation, at no more than width × height pixels. A CMYK
// JPEG keeps its own inks, except where they exceed the ink limit. The caller must apply a.Orientation.
func DeriveCMYKLayer(a *doc.Asset, width, height int, separation *colorspace.Separation) (*Layer, error) {
	width, height = min(max(width, 1), a.Width), min(max(height, 1), a.Height)
	isFullSize := width == a.Width && height == a.Height
	if swapsAxes(a.Orientation) {
		width, height = height, width
	}
	key := fmt.Sprint("cmyk ", width, height, " ", separation.Key)
	files, err := deriveFiles(a, key, func(data []byte) ([][]byte, error) {
		rows, err := openRows(a, data, width, height, isFullSize)
		if err != nil {
			return nil, err
		}
		// The inks are stored in the four channels of an RGBA PNG. JPEG could overshoot the ink limit.
		file, isChanged, err := separateRows(rows, separation)
		if !isChanged && isFullSize {
			file = data
		}
		return [][]byte{file}, err
	})
	if err != nil {
		return nil, err
	}
	if !bytes.HasPrefix(files[0], []byte(pngSignature)) {
		return parseLayer(files[0]), nil
	}
	f, err := parsePNG(files[0])
	return &Layer{Width: width, Height: height, Depth: 8, Channels: 4, Data: f.joinCompressed()}, err
}

// openRows returns the rows of data in sRGB or, for a CMYK image, in its own inks. It makes no full-size copy of the
// most common kinds of image.
func openRows(a *doc.Asset, data []byte, width, height int, isFullSize bool) (rowReader, error) {
	if isFullSize && !a.NeedsColorConversion && a.MediaType == "image/png" {
		if f, err := parsePNG(data); err == nil && f.isStreamable() && f.colorSpace.Channels == 3 {
			return f.readRows()
		}
	}
	if isFullSize && !a.NeedsColorConversion && a.MediaType == "image/jpeg" {
		m, err := jpeg.Decode(bytes.NewReader(data))
		row := image.NewRGBA(image.Rect(0, 0, width, 1))
		y := -1
		return rowReader{pixelLayout{width, height, 4, true}, func() ([]byte, error) {
			y++
			draw.Draw(row, row.Rect, m, image.Pt(0, y), draw.Src)
			return row.Pix, nil
		}}, err
	}
	decode := decodeToSRGB
	if a.ColorChannels == 4 {
		decode = decodeScaled
	}
	d, err := decode(data, width, height)
	return newMemoryReader(d.data, d.width*d.channels, d.pixelLayout), err
}

// separateRows encodes rows, which are RGB or CMYK, as inks. isChanged is false if they were CMYK within the ink limit.
func separateRows(rows rowReader, separation *colorspace.Separation) (file []byte, isChanged bool, err error) {
	const inkCount = 4
	isCMYK, table := rows.channels == inkCount && !rows.hasAlpha, separation.GetTable()
	w := newPNGWriter(pixelLayout{rows.width, rows.height, inkCount, false}, fastCompression)
	inks, previous := make([]byte, inkCount*rows.width), make([]byte, inkCount*rows.width)
	filtered := make([]byte, 1+len(inks))
	filtered[0] = upFilter
	for range rows.height {
		row, err := rows.readRow()
		if err != nil {
			return nil, false, err
		}
		for x := range rows.width {
			source, pixel := row[x*rows.channels:], inks[x*inkCount:][:inkCount]
			switch {
			case isCMYK:
				copy(pixel, source)
				isChanged = separation.LimitPixel(pixel) || isChanged
			case x > 0 && [3]byte(source) == [3]byte(row[(x-1)*rows.channels:]):
				copy(pixel, inks[(x-1)*inkCount:])
			default:
				table.Convert(pixel, source)
			}
		}
		for i, level := range inks {
			filtered[1+i] = level - previous[i]
		}
		w.writeRow(filtered)
		inks, previous = previous, inks
	}
	return w.finish(), isChanged || !isCMYK, nil
}
