package asset

import (
	"bytes"
	"errors"
)

// parseGIFContainer drops comments and all application extensions except the animation's loop count.
func parseGIFContainer(data []byte) (*container, error) {
	const (
		screenHeaderSize, imageHeaderSize     = 13, 10
		extensionBlock, imageBlock, trailer   = 0x21, 0x2C, 0x3B
		graphicControlLabel, applicationLabel = 0xF9, 0xFF
	)
	paletteSize := func(flags byte) int { return int(flags>>7) * 3 << (flags&7 + 1) }
	offset := min(screenHeaderSize+paletteSize(data[10]), len(data))
	c := &container{format: "gif", head: [][]byte{data[:offset]}}
	for data = data[offset:]; len(data) > 0; data = data[offset:] {
		isRetained := true
		switch {
		case data[0] == trailer:
			c.tail = append(c.tail, data[:1])
			return c, nil
		case len(data) < 3, data[0] == imageBlock && len(data) < imageHeaderSize:
			return nil, errTruncated
		case data[0] == imageBlock:
			offset = imageHeaderSize + paletteSize(data[9]) + 1
		case data[0] == extensionBlock:
			offset = 2
			isRetained = data[1] == graphicControlLabel ||
				data[1] == applicationLabel && bytes.HasPrefix(data[3:], []byte("NETSCAPE2.0"))
		default:
			return nil, errors.New("a block has an unknown type")
		}
		for offset < len(data) && data[offset] != 0 {
			offset += 1 + int(data[offset])
		}
		if offset++; offset > len(data) {
			break
		}
		if isRetained {
			c.tail = append(c.tail, data[:offset])
		}
	}
	return nil, errTruncated
}
