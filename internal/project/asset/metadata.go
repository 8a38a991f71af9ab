package asset

import (
	"bytes"
	"encoding/binary"
	"errors"
	"html"
	"strings"

	"rulebook/internal/project/colorspace"
	"rulebook/internal/source/lazy"
)

// container is a raster image file without its private metadata. Each format's parser keeps only the sections that
// it knows to affect rendering, so an unknown section is never published.
type container struct {
	metadata
	format string
	// head and tail are the retained sections before and after the position of orientation and copyright.
	head, tail [][]byte
}

// metadata is the public part of what a file records besides its pixels.
type metadata struct {
	// orientation is the EXIF code, from 1 to 8, or 0.
	orientation int
	// dpiX and dpiY are 0 if the file has no resolution.
	dpiX, dpiY float64
	copyright  string
	colorSpace colorspace.Source
}

var errTruncated = errors.New("the file is truncated")

// parseContainer splits data, for which image.DecodeConfig has succeeded, and checks that it is complete.
func parseContainer(data []byte) (*container, error) {
	switch data[0] {
	case pngSignature[0]:
		return parsePNGContainer(data)
	case 'G':
		return parseGIFContainer(data)
	case 'R':
		return parseWebPContainer(data)
	}
	return parseJPEGContainer(data)
}

// encode returns the file to publish. The compressed pixel data is unchanged.
func (c *container) encode() []byte {
	var sections []byte
	switch c.format {
	case "jpeg":
		sections = c.encodeJPEGSegments()
	case "png":
		sections = c.encodePNGChunks()
	case "webp":
		return c.encodeWebP()
	}
	return bytes.Join(append(append(c.head[:len(c.head):len(c.head)], sections), c.tail...), nil)
}

// stripMetadata returns the file data without private metadata.
func stripMetadata(data []byte) ([]byte, error) {
	c, err := parseContainer(data)
	if err != nil {
		return nil, err
	}
	return c.encode(), nil
}

// addCopyright returns the encoded image data with a copyright notice.
func addCopyright(data []byte, notice string) ([]byte, error) {
	if notice == "" {
		return data, nil
	}
	c, err := parseContainer(data)
	if err != nil {
		return nil, err
	}
	c.copyright = notice
	return c.encode(), nil
}

// setCopyright records notice unless the file already has one.
func (m *metadata) setCopyright(notice string) {
	const maxLength = 1000
	if m.copyright == "" {
		notice = strings.ReplaceAll(notice[:min(len(notice), maxLength)], "\x00", " ")
		m.copyright = strings.TrimSpace(strings.ToValidUTF8(notice, ""))
	}
}

var xmpRights = lazy.Regexp(`<dc:rights>\s*<rdf:Alt>\s*<rdf:li[^>]*>([^<]*)<`)

// readXMP extracts the copyright notice from an XMP packet.
func (m *metadata) readXMP(packet []byte) {
	if match := xmpRights().FindSubmatch(packet); match != nil {
		m.setCopyright(html.UnescapeString(string(match[1])))
	}
}

const (
	exifPrefix                    = "Exif\x00\x00"
	tiffHeaderSize, tiffEntrySize = 8, 12

	orientationTag, copyrightTag                      = 0x0112, 0x8298
	xResolutionTag, yResolutionTag, resolutionUnitTag = 0x011A, 0x011B, 0x0128
)

// readEXIF extracts the orientation, the copyright notice and, if m has none, the resolution.
func (m *metadata) readEXIF(tiff []byte) {
	if tiff = bytes.TrimPrefix(tiff, []byte(exifPrefix)); len(tiff) < tiffHeaderSize {
		return
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	// readAt returns the length bytes at the offset stored in pointer, or nil.
	readAt := func(pointer []byte, length int64) []byte {
		if offset := int64(order.Uint32(pointer)); offset+length <= int64(len(tiff)) {
			return tiff[offset : offset+length]
		}
		return nil
	}
	readRational := func(pointer []byte) float64 {
		if value := readAt(pointer, 8); value != nil {
			return float64(order.Uint32(value)) / float64(max(order.Uint32(value[4:]), 1))
		}
		return 0
	}
	entryCount := readAt(tiff[4:], 2)
	if entryCount == nil {
		return
	}
	entries := tiff[order.Uint32(tiff[4:])+2:]
	x, y, unitsPerInch := 0.0, 0.0, 1.0
	for i := range min(int(order.Uint16(entryCount)), len(entries)/tiffEntrySize) {
		const centimeters = 3
		entry := entries[i*tiffEntrySize:]
		switch tag, value := order.Uint16(entry), entry[8:12]; {
		case tag == orientationTag && order.Uint16(value) <= 8:
			m.orientation = int(order.Uint16(value))
		case tag == xResolutionTag:
			x = readRational(value)
		case tag == yResolutionTag:
			y = readRational(value)
		case tag == resolutionUnitTag && order.Uint16(value) == centimeters:
			unitsPerInch = 2.54
		case tag == copyrightTag && order.Uint32(entry[4:]) > 4:
			m.setCopyright(string(readAt(value, int64(order.Uint32(entry[4:])))))
		}
	}
	if m.dpiX == 0 {
		m.dpiX, m.dpiY = x*unitsPerInch, y*unitsPerInch
	}
}

// encodeEXIF returns a TIFF structure with only orientation and copyright, or nil if both are at their defaults.
func encodeEXIF(orientation int, copyright string) []byte {
	const asciiType, shortType = 2, 3
	var entries []byte
	addEntry := func(tag, fieldType uint16, count, value int) {
		entries = binary.BigEndian.AppendUint16(binary.BigEndian.AppendUint16(entries, tag), fieldType)
		entries = binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(entries, uint32(count)), uint32(value))
	}
	if orientation > 1 {
		addEntry(orientationTag, shortType, 1, orientation<<16)
	}
	if copyright != "" {
		// The padding makes the value too long to be stored inside its entry.
		copyright += strings.Repeat("\x00", max(1, 5-len(copyright)))
		addEntry(copyrightTag, asciiType, len(copyright), tiffHeaderSize+2+len(entries)+tiffEntrySize+4)
	}
	if entries == nil {
		return nil
	}
	tiff := binary.BigEndian.AppendUint16([]byte("MM\x00*\x00\x00\x00\x08"), uint16(len(entries)/tiffEntrySize))
	return append(append(append(tiff, entries...), 0, 0, 0, 0), copyright...)
}

// swapsAxes reports whether an EXIF orientation swaps width and height.
func swapsAxes(orientation int) bool { return orientation >= 5 }
