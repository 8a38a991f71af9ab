package asset

import (
	"bytes"
	"encoding/binary"
	"errors"
)

const (
	riffHeaderSize, riffChunkHeaderSize = 12, 8
	// webpFlagsOffset is the position of the feature flags in a file that starts with a VP8X chunk.
	webpFlagsOffset                              = 20
	webpAnimationFlag, webpXMPFlag, webpEXIFFlag = 0x02, 0x04, 0x08
)

// parseWebPContainer keeps the chunks that hold pixels and the color profile.
func parseWebPContainer(data []byte) (*container, error) {
	end := int64(binary.LittleEndian.Uint32(data[4:])) + riffChunkHeaderSize
	if end > int64(len(data)) || end < riffHeaderSize {
		return nil, errTruncated
	}
	c := &container{format: "webp", head: [][]byte{data[:riffHeaderSize]}}
	c.colorSpace.Channels = 3
	for data = data[riffHeaderSize:end]; len(data) >= riffChunkHeaderSize; data = data[end:] {
		bodyEnd := riffChunkHeaderSize + int64(binary.LittleEndian.Uint32(data[4:]))
		if bodyEnd > int64(len(data)) {
			return nil, errTruncated
		}
		end = min(bodyEnd+bodyEnd%2, int64(len(data)))
		switch body := data[riffChunkHeaderSize:bodyEnd]; string(data[:4]) {
		case "EXIF":
			// Chromium ignores the orientation and resolution of a WebP.
			var exif metadata
			exif.readEXIF(body)
			c.setCopyright(exif.copyright)
		case "XMP ":
			c.readXMP(body)
		case "ICCP":
			c.colorSpace.Profile = string(body)
			c.head = append(c.head, data[:end])
		case "VP8X":
			if len(body) == 0 || body[0]&webpAnimationFlag != 0 {
				return nil, errors.New("animation is not supported")
			}
			c.head = append(c.head, data[:end])
		case "ALPH", "VP8 ", "VP8L":
			c.head = append(c.head, data[:end])
		}
	}
	return c, nil
}

func (c *container) encodeWebP() []byte {
	file := bytes.Join(c.head, nil)
	if bytes.HasPrefix(file[riffHeaderSize:], []byte("VP8X")) {
		file[webpFlagsOffset] &^= webpXMPFlag | webpEXIFFlag
		if tiff := encodeEXIF(0, c.copyright); tiff != nil {
			file[webpFlagsOffset] |= webpEXIFFlag
			file = append(binary.LittleEndian.AppendUint32(append(file, "EXIF"...), uint32(len(tiff))), tiff...)
		}
	}
	file = append(file, make([]byte, len(file)%2)...)
	binary.LittleEndian.PutUint32(file[4:], uint32(len(file)-riffChunkHeaderSize))
	return file
}
