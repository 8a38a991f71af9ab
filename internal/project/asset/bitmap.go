package asset

import (
	"image"
	"image/color"

	"rulebook/internal/project/colorspace"
)

// pixelLayout describes interleaved 8-bit pixels: gray, RGB or CMYK. Gray and RGB may be followed by a
// non-premultiplied alpha, which channels includes.
type pixelLayout struct {
	width, height, channels int
	hasAlpha                bool
}

// bitmap is a decoded image.
type bitmap struct {
	pixelLayout
	data []byte
}

func newBitmap(layout pixelLayout) bitmap {
	return bitmap{layout, make([]byte, layout.width*layout.height*layout.channels)}
}

func (b bitmap) isOpaque() bool {
	for i := b.channels - 1; b.hasAlpha && i < len(b.data); i += b.channels {
		if b.data[i] != 0xFF {
			return false
		}
	}
	return true
}

// splitAlpha returns the color channels, and the alpha channel if b has one.
func (b bitmap) splitAlpha() (color, alpha bitmap) {
	if !b.hasAlpha {
		return b, alpha
	}
	color = newBitmap(pixelLayout{b.width, b.height, b.channels - 1, false})
	alpha = newBitmap(pixelLayout{b.width, b.height, 1, false})
	deinterleaveAlpha(color.data, alpha.data, b.data)
	return color, alpha
}

func deinterleaveAlpha(color, alpha, interleaved []byte) {
	if len(color) == len(alpha) {
		for i := range alpha {
			color[i], alpha[i] = interleaved[2*i], interleaved[2*i+1]
		}
		return
	}
	for i := range alpha {
		pixel := (*[4]byte)(interleaved[4*i:])
		*(*[3]byte)(color[3*i:]), alpha[i] = [3]byte(pixel[:3]), pixel[3]
	}
}

// toNRGBA expands b, which must be gray or RGB, to four channels.
func (b bitmap) toNRGBA() *image.NRGBA {
	m := &image.NRGBA{Pix: b.data, Stride: 4 * b.width, Rect: image.Rect(0, 0, b.width, b.height)}
	if b.channels == 4 {
		return m
	}
	m.Pix = make([]byte, 4*b.width*b.height)
	for i := range b.width * b.height {
		src, dst := b.data[i*b.channels:], m.Pix[4*i:][:4]
		if dst[0], dst[1], dst[2], dst[3] = src[0], src[0], src[0], 0xFF; b.channels == 3 {
			dst[1], dst[2] = src[1], src[2]
		} else if b.channels == 2 {
			dst[3] = src[1]
		}
	}
	return m
}

// toGray converts b, which must be gray or RGB without alpha, to luma.
func (b bitmap) toGray() bitmap {
	if b.channels == 1 {
		return b
	}
	out := newBitmap(pixelLayout{b.width, b.height, 1, false})
	for i := range out.data {
		out.data[i], _, _ = color.RGBToYCbCr(b.data[3*i], b.data[3*i+1], b.data[3*i+2])
	}
	return out
}

// convertColors applies table, which may be nil, to each pixel. It preserves alpha.
func (b bitmap) convertColors(table *colorspace.Table) bitmap {
	if table == nil {
		return b
	}
	layout := b.pixelLayout
	if layout.channels = table.OutputChannels; b.hasAlpha {
		layout.channels++
	}
	out := newBitmap(layout)
	for i := range b.width * b.height {
		table.Convert(out.data[i*out.channels:], b.data[i*b.channels:])
		if b.hasAlpha {
			out.data[(i+1)*out.channels-1] = b.data[(i+1)*b.channels-1]
		}
	}
	return out
}

// applyOrientation rotates and flips b as an EXIF orientation specifies.
func (b bitmap) applyOrientation(orientation int) bitmap {
	if orientation <= 1 {
		return b
	}
	out := newBitmap(b.pixelLayout)
	if swapsAxes(orientation) {
		out.width, out.height = b.height, b.width
	}
	flipX := [9]bool{2: true, 3: true, 7: true, 8: true}[orientation]
	flipY := [9]bool{3: true, 4: true, 6: true, 7: true}[orientation]
	for i := range b.width * b.height {
		x, y := i%out.width, i/out.width
		if swapsAxes(orientation) {
			x, y = y, x
		}
		if flipX {
			x = b.width - 1 - x
		}
		if flipY {
			y = b.height - 1 - y
		}
		copy(out.data[i*b.channels:][:b.channels], b.data[(y*b.width+x)*b.channels:])
	}
	return out
}
