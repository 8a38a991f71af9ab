package asset

import (
	"bytes"
	"encoding/binary"
	"fmt"
	_ "image/png" // It decodes the files for which isStreamable is false.
	"io"

	"github.com/klauspost/compress/zlib"
)

// This file decodes and encodes 8-bit PNGs one row at a time. Package image/png holds the whole image in memory,
// and tries five filters on every row. In BenchmarkAgainstLibraries, it takes about 1.8 times as long to decode as this
// takes to decode and scale, and 1.5 times as long to encode.

// PNG row filters.
const noFilter, subFilter, upFilter, averageFilter, paethFilter = 0, 1, 2, 3, 4

// getLayout returns the pixel layout of the file's rows. An indexed image has one channel.
func (f *pngFile) getLayout() pixelLayout {
	channels := [...]int{pngGray: 1, pngIndexed: 1, pngGrayAlpha: 2, pngRGB: 3, pngRGBA: 4}[f.colorType]
	return pixelLayout{f.width, f.height, channels, channels%2 == 0}
}

// isStreamable reports whether the rows are stored in order, with one byte for each channel.
func (f *pngFile) isStreamable() bool {
	return f.depth == 8 && !f.interlaced && !f.hasColorKey && f.colorType != pngIndexed
}

func (f *pngFile) inflate() (io.Reader, error) {
	return zlib.NewReader(bytes.NewReader(f.joinCompressed()))
}

func (f *pngFile) joinCompressed() []byte {
	if len(f.compressed) == 1 {
		return f.compressed[0]
	}
	return bytes.Join(f.compressed, nil)
}

// readRows decodes a streamable file.
func (f *pngFile) readRows() (rowReader, error) {
	in, err := f.inflate()
	layout := f.getLayout()
	step := layout.channels
	// Each buffer starts with a pixel of zeros, whose last byte briefly holds the filter type.
	row, previous := make([]byte, (f.width+1)*step), make([]byte, (f.width+1)*step)
	return rowReader{layout, func() ([]byte, error) {
		row, previous = previous, row
		if _, err := io.ReadFull(in, row[step-1:]); err != nil {
			return nil, err
		}
		filter := row[step-1]
		row[step-1] = 0
		return row[step:], unfilterRow(filter, row, previous, step)
	}}, err
}

func unfilterRow(filter byte, row, previous []byte, step int) error {
	current := row[step:]
	left, up, upLeft := row[:len(current)], previous[step:][:len(current)], previous[:len(current)]
	switch filter {
	case noFilter:
	case subFilter:
		for i := range current {
			current[i] += left[i]
		}
	case upFilter:
		for i := range current {
			current[i] += up[i]
		}
	case averageFilter:
		for i := range current {
			current[i] += byte((int(left[i]) + int(up[i])) >> 1)
		}
	case paethFilter:
		for i := range current {
			current[i] += predictPaeth(left[i], up[i], upLeft[i])
		}
	default:
		return fmt.Errorf("a row has the unknown filter type %d", filter)
	}
	return nil
}

// predictPaeth returns the argument nearest to left + up − upLeft. It uses masks to avoid unpredictable branches.
func predictPaeth(left, up, upLeft byte) byte {
	a, b, c := int32(left), int32(up), int32(upLeft)
	low, high, pivot := min(a, b), max(a, b), 3*c-a-b
	nearest := low ^ (low^c)&((pivot-high)>>31)
	return byte(high ^ (high^nearest)&((low-pivot)>>31))
}

// pngWriter compresses filtered rows.
type pngWriter struct {
	pixelLayout
	compressor *zlib.Writer
	out        *bytes.Buffer
}

// Compression levels for a full-size image and for a scaled one.
const fastCompression, defaultCompression = 1, 5

func newPNGWriter(layout pixelLayout, level int) pngWriter {
	out := new(bytes.Buffer)
	compressor, _ := zlib.NewWriterLevel(out, level) // level is a valid constant.
	return pngWriter{layout, compressor, out}
}

func (w pngWriter) writeRow(filtered []byte) { _, _ = w.compressor.Write(filtered) } // A bytes.Buffer cannot fail.

func (w pngWriter) finish() []byte {
	_ = w.compressor.Close()
	const overhead = 64
	colorType := [...]byte{1: pngGray, 2: pngGrayAlpha, 3: pngRGB, 4: pngRGBA}[w.channels]
	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(w.width)), uint32(w.height))
	file := append(make([]byte, 0, w.out.Len()+overhead), pngSignature...)
	file = appendPNGChunk(file, "IHDR", append(header, 8, colorType, 0, 0, 0))
	return appendPNGChunk(appendPNGChunk(file, "IDAT", w.out.Bytes()), "IEND", nil)
}

func encodePNG(b bitmap) []byte {
	w, step, stride := newPNGWriter(b.pixelLayout, defaultCompression), b.channels, b.width*b.channels
	out, previous := make([]byte, 1+stride), make([]byte, stride)
	out[0] = paethFilter
	for y := range b.height {
		row := b.data[y*stride:][:stride]
		for i := range step {
			out[1+i] = row[i] - previous[i]
		}
		for i := step; i < stride; i++ {
			out[1+i] = row[i] - predictPaeth(row[i-step], previous[i], previous[i-step])
		}
		w.writeRow(out)
		previous = row
	}
	return w.finish()
}

// splitAlpha returns the color and the alpha channel of a streamable file as two PNGs. Filters apply to each channel
// separately, so the rows are split without being unfiltered.
func (f *pngFile) splitAlpha() (color, alpha []byte, err error) {
	in, err := f.inflate()
	if err != nil {
		return nil, nil, err
	}
	step := f.getLayout().channels
	colorWriter := newPNGWriter(pixelLayout{f.width, f.height, step - 1, false}, fastCompression)
	alphaWriter := newPNGWriter(pixelLayout{f.width, f.height, 1, false}, fastCompression)
	row, colorRow, alphaRow := make([]byte, 1+f.width*step), make([]byte, 1+f.width*(step-1)), make([]byte, 1+f.width)
	for range f.height {
		if _, err := io.ReadFull(in, row); err != nil {
			return nil, nil, err
		}
		colorRow[0], alphaRow[0] = row[0], row[0]
		deinterleaveAlpha(colorRow[1:], alphaRow[1:], row[1:])
		colorWriter.writeRow(colorRow)
		alphaWriter.writeRow(alphaRow)
	}
	return colorWriter.finish(), alphaWriter.finish(), nil
}
