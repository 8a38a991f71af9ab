package asset

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"math"

	"github.com/klauspost/compress/zlib"
	"golang.org/x/text/encoding/charmap"
)

const pngSignature = "\x89PNG\r\n\x1a\n"

// PNG color types.
const pngGray, pngRGB, pngIndexed, pngGrayAlpha, pngRGBA = 0, 2, 3, 4, 6

// pngFile is a PNG split into chunks.
type pngFile struct {
	container
	width, height, depth, colorType int
	interlaced                      bool
	// hasColorKey is set if the file has a tRNS chunk.
	hasColorKey bool
	palette     []byte
	// compressed holds the payloads of the IDAT chunks.
	compressed [][]byte
	isSRGB     bool
}

func parsePNGContainer(data []byte) (*container, error) {
	f, err := parsePNG(data)
	return &f.container, err
}

// parsePNG verifies the checksums of data, whose IHDR chunk must be valid.
func parsePNG(data []byte) (*pngFile, error) {
	const headerSize, checksumSize = 8, 4
	f := &pngFile{format: "png", head: [][]byte{data[:len(pngSignature)]}}
	for data = data[len(pngSignature):]; len(data) >= headerSize+checksumSize; {
		end := headerSize + int64(binary.BigEndian.Uint32(data))
		if end+checksumSize > int64(len(data)) {
			break
		}
		name, raw := string(data[4:headerSize]), data[:end+checksumSize]
		if crc32.ChecksumIEEE(data[4:end]) != binary.BigEndian.Uint32(data[end:]) {
			return f, fmt.Errorf("the checksum of chunk %q is invalid", name)
		}
		if isRetained := f.readChunk(name, data[headerSize:end]); isRetained && name == "IHDR" {
			f.head = append(f.head, raw)
		} else if isRetained {
			f.tail = append(f.tail, raw)
		}
		if name == "IEND" && len(f.compressed) > 0 {
			if f.isSRGB {
				f.colorSpace.Gamma = 0
			}
			return f, nil
		}
		data = data[len(raw):]
	}
	return f, errTruncated
}

// readChunk records a chunk in f, and reports whether it is to be published.
func (f *pngFile) readChunk(name string, body []byte) (isRetained bool) {
	const metersPerInch, fixedPointScale = 0.0254, 100_000
	readNumber := func(index int) float64 { return float64(binary.BigEndian.Uint32(body[4*index:])) }
	switch {
	case name == "IHDR" && len(body) == 13 && f.width == 0:
		f.width, f.height = int(readNumber(0)), int(readNumber(1))
		f.depth, f.colorType, f.interlaced = int(body[8]), int(body[9]), body[12] != 0
		f.colorSpace.Channels = 1 + f.colorType&pngRGB
	case name == "PLTE":
		f.palette = body
	case name == "tRNS":
		f.hasColorKey = true
	case name == "IDAT":
		f.compressed = append(f.compressed, body)
	case name == "pHYs" && len(body) == 9:
		if body[8] == 1 {
			// An integer count of pixels per meter cannot represent 300 DPI exactly.
			f.dpiX, f.dpiY = math.Round(readNumber(0)*metersPerInch), math.Round(readNumber(1)*metersPerInch)
		}
	case name == "sRGB":
		f.isSRGB = true
	case name == "gAMA" && len(body) == 4 && readNumber(0) > 0:
		f.colorSpace.Gamma = fixedPointScale / readNumber(0)
	case name == "cHRM" && len(body) == 32:
		for i := range 8 {
			f.colorSpace.Chromaticities[i/2][i%2] = readNumber(i) / fixedPointScale
		}
	case name == "iCCP":
		_, compressed, _ := bytes.Cut(body, []byte{0, 0})
		f.colorSpace.Profile = string(inflateChunk(compressed))
	case name == "eXIf":
		var exif metadata
		if exif.readEXIF(body); f.compressed == nil { // Browsers ignore an orientation that follows the pixels.
			f.orientation = exif.orientation
		}
		f.setCopyright(exif.copyright)
		return false
	case name == "tEXt", name == "zTXt", name == "iTXt":
		f.readTextChunk(name, body)
		return false
	case name == "IEND", name == "sBIT", name == "cICP", name == "acTL", name == "fcTL", name == "fdAT":
	default:
		return false
	}
	return true
}

// readTextChunk extracts a copyright notice.
func (f *pngFile) readTextChunk(name string, body []byte) {
	keyword, text, _ := bytes.Cut(body, []byte{0})
	isXMP := string(keyword) == "XML:com.adobe.xmp"
	if string(keyword) != "Copyright" && !isXMP || len(text) < 2 {
		return
	}
	if name == "iTXt" {
		fields := bytes.SplitN(text[2:], []byte{0}, 3) // language, translated keyword, text
		isCompressed := text[0] == 1
		if text = fields[len(fields)-1]; isCompressed {
			text = inflateChunk(text)
		}
	} else {
		if name == "zTXt" {
			text = inflateChunk(text[1:])
		}
		text, _ = charmap.ISO8859_1.NewDecoder().Bytes(text) // Every byte is valid Latin-1.
	}
	if isXMP {
		f.readXMP(text)
	} else {
		f.setCopyright(string(text))
	}
}

// inflateChunk returns as much of compressed as is valid, up to a size limit.
func inflateChunk(compressed []byte) []byte {
	const maxSize = 8 << 20
	reader, err := zlib.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return nil
	}
	data, _ := io.ReadAll(io.LimitReader(reader, maxSize))
	return data
}

func (m *metadata) encodePNGChunks() (chunks []byte) {
	if tiff := encodeEXIF(m.orientation, ""); tiff != nil {
		chunks = appendPNGChunk(chunks, "eXIf", tiff)
	}
	if m.copyright != "" {
		chunks = appendPNGChunk(chunks, "iTXt", []byte("Copyright\x00\x00\x00\x00\x00"+m.copyright))
	}
	return chunks
}

func appendPNGChunk(file []byte, name string, body []byte) []byte {
	file = append(append(binary.BigEndian.AppendUint32(file, uint32(len(body))), name...), body...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[len(file)-len(body)-len(name):]))
}
