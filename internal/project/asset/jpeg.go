package asset

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/jpeg"
	"iter"
)

// JPEG markers.
const (
	baselineMarker, extendedMarker, progressiveMarker, huffmanMarker = 0xC0, 0xC1, 0xC2, 0xC4
	firstRestartMarker, lastRestartMarker, endMarker, scanMarker     = 0xD0, 0xD7, 0xD9, 0xDA
	quantizationMarker, restartIntervalMarker                        = 0xDB, 0xDD
	jfifMarker, exifMarker, profileMarker, iptcMarker, adobeMarker   = 0xE0, 0xE1, 0xE2, 0xED, 0xEE
)

type jpegSegment struct {
	marker byte
	// raw is the complete segment. body is its payload, and scan the entropy-coded data after a scan header.
	raw, body, scan []byte
}

// splitJPEG yields the segments of data after the start marker. The last is the end marker, unless data is truncated.
func splitJPEG(data []byte) iter.Seq[jpegSegment] {
	return func(yield func(jpegSegment) bool) {
		for data = data[2:]; len(data) >= 2; {
			marker := data[1]
			if data[0] != 0xFF || marker == 0xFF || marker == 0 || isRestartMarker(marker) {
				data = data[1:] // padding
				continue
			}
			if marker == endMarker {
				yield(jpegSegment{marker: marker, raw: data[:2]})
				return
			}
			if len(data) < 4 {
				return
			}
			bodyEnd := 2 + int(binary.BigEndian.Uint16(data[2:]))
			if bodyEnd < 4 || bodyEnd > len(data) {
				return
			}
			end := bodyEnd
			if marker == scanMarker {
				end += measureScan(data[bodyEnd:])
			}
			if !yield(jpegSegment{marker, data[:end], data[4:bodyEnd], data[bodyEnd:end]}) {
				return
			}
			data = data[end:]
		}
	}
}

func isRestartMarker(marker byte) bool {
	return marker >= firstRestartMarker && marker <= lastRestartMarker
}

// measureScan returns the length of the entropy-coded data at the start of data.
func measureScan(data []byte) int {
	for offset := 0; ; offset++ {
		index := bytes.IndexByte(data[offset:], 0xFF)
		if offset += index; index < 0 || offset+1 == len(data) {
			return len(data)
		}
		if next := data[offset+1]; next != 0 && next != 0xFF && !isRestartMarker(next) {
			return offset
		}
	}
}

// parseJPEGContainer drops comments, thumbnails, application segments, and whatever follows the end marker, where
// phones store further images and video.
func parseJPEGContainer(data []byte) (*container, error) {
	const jfifSize, adobeSize, profilePrefix = 12, 12, "ICC_PROFILE\x00"
	c := &container{format: "jpeg", head: [][]byte{data[:2]}}
	var profileParts [256][]byte
	for segment := range splitJPEG(data) {
		body := segment.body
		hasPrefix := func(prefix string) bool { return bytes.HasPrefix(body, []byte(prefix)) }
		switch segment.marker {
		case jfifMarker:
			if len(body) >= jfifSize && hasPrefix("JFIF\x00") && len(c.head) == 1 {
				if unitsPerInch := map[byte]float64{1: 1, 2: 2.54}[body[7]]; unitsPerInch > 0 {
					c.dpiX = unitsPerInch * float64(binary.BigEndian.Uint16(body[8:]))
					c.dpiY = unitsPerInch * float64(binary.BigEndian.Uint16(body[10:]))
				}
				c.head = append(c.head, encodeJPEGSegment(jfifMarker, body[:jfifSize], []byte{0, 0}))
			}
		case exifMarker:
			if hasPrefix(exifPrefix) {
				c.readEXIF(body)
			} else {
				c.readXMP(body)
			}
		case iptcMarker:
			c.readIPTC(body)
		case profileMarker:
			if hasPrefix(profilePrefix) && len(body) > len(profilePrefix)+2 {
				profileParts[body[len(profilePrefix)]] = body[len(profilePrefix)+2:]
				c.tail = append(c.tail, segment.raw)
			}
		case adobeMarker:
			if hasPrefix("Adobe") && len(body) >= adobeSize {
				c.tail = append(c.tail, encodeJPEGSegment(adobeMarker, body[:adobeSize]))
			}
		case baselineMarker, extendedMarker, progressiveMarker:
			if len(body) > 5 {
				c.colorSpace.Channels = int(body[5])
			}
			c.tail = append(c.tail, segment.raw)
		case huffmanMarker, quantizationMarker, restartIntervalMarker, scanMarker:
			c.tail = append(c.tail, segment.raw)
		case endMarker:
			c.tail = append(c.tail, segment.raw)
			c.colorSpace.Profile = string(bytes.Join(profileParts[:], nil))
			return c, nil
		}
	}
	return nil, errTruncated
}

// readIPTC extracts the copyright notice, dataset 2:116, from a Photoshop segment.
func (m *metadata) readIPTC(body []byte) {
	if _, rest, found := bytes.Cut(body, []byte("\x1C\x02\x74")); found && len(rest) >= 2 {
		if length := int(binary.BigEndian.Uint16(rest)); length <= len(rest)-2 {
			m.setCopyright(string(rest[2 : 2+length]))
		}
	}
}

func (m *metadata) encodeJPEGSegments() []byte {
	if tiff := encodeEXIF(m.orientation, m.copyright); tiff != nil {
		return encodeJPEGSegment(exifMarker, []byte(exifPrefix), tiff)
	}
	return nil
}

func encodeJPEGSegment(marker byte, parts ...[]byte) []byte {
	body := bytes.Join(parts, nil)
	return append(binary.BigEndian.AppendUint16([]byte{0xFF, marker}, uint16(len(body)+2)), body...)
}

// encodeJPEG encodes b, which must be opaque gray or RGB.
func encodeJPEG(b bitmap, quality int) ([]byte, error) {
	bounds := image.Rect(0, 0, b.width, b.height)
	var m image.Image = &image.Gray{Pix: b.data, Stride: b.width, Rect: bounds}
	if b.channels > 1 {
		m = &image.RGBA{Pix: b.toNRGBA().Pix, Stride: 4 * b.width, Rect: bounds}
	}
	var out bytes.Buffer
	err := jpeg.Encode(&out, m, &jpeg.Options{Quality: quality})
	return out.Bytes(), err
}
