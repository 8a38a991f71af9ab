package asset

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"rulebook/internal/doc"
	"rulebook/internal/project/asset/webp"
	"rulebook/internal/source"
	"rulebook/internal/testenv"
)

func decodeValid(t *testing.T, data []byte) *doc.Asset {
	t.Helper()
	a, err := Decode("image", data)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func readPublished(t *testing.T, a *doc.Asset) []byte {
	t.Helper()
	data, err := a.Read()
	if err != nil || len(data) != a.Bytes {
		t.Fatalf("Read returned %d of %d bytes: %v", len(data), a.Bytes, err)
	}
	return data
}

func readPDFSample(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(testenv.GetRoot(t), "internal", "write", "pdf", "testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

const notice = "© 2027 Example"

// addPrivateData puts "zz" in every section of the format that can hold metadata. It also adds orientation 6 and
// notice.
func addPrivateData(t *testing.T, format string, data []byte) []byte {
	t.Helper()
	exif, private := append(encodeEXIF(6, notice), "zzgps"...), []byte("zz")
	switch format {
	case "jpeg":
		segments := encodeJPEGSegment(exifMarker, []byte(exifPrefix), exif)
		for _, marker := range []byte{jfifMarker, exifMarker, profileMarker, 0xEB, iptcMarker, adobeMarker, 0xFE} {
			segments = append(segments, encodeJPEGSegment(marker, private)...)
		}
		end := len(data) - 2
		return slices.Concat(data[:2], segments, data[2:end], encodeJPEGSegment(0xFE, private), data[end:], private)
	case "png":
		const headerEnd = 33
		chunks := appendPNGChunk(nil, "eXIf", exif)
		for _, name := range []string{"tEXt", "zTXt", "iTXt", "tIME", "prVW"} {
			chunks = appendPNGChunk(chunks, name, private)
		}
		return slices.Concat(data[:headerEnd], chunks, data[headerEnd:], private)
	case "gif":
		return slices.Concat(data[:len(data)-1], []byte("\x21\xFE\x02zz\x00\x21\xFF\x0BXMP DataXMP\x02zz\x00\x3Bzz"))
	}
	exif = append(exif, make([]byte, len(exif)%2)...)
	data = slices.Concat(data, binary.LittleEndian.AppendUint32([]byte("EXIF"), uint32(len(exif))), exif,
		[]byte("XMP \x02\x00\x00\x00zz"))
	binary.LittleEndian.PutUint32(data[4:], uint32(len(data)-8))
	return append(data, private...)
}

func TestPublishedImagesHaveNoPrivateMetadata(t *testing.T) {
	t.Parallel()
	samples := encodeSamples(t)
	samples["webp"] = webp.Encode(image.NewNRGBA(image.Rect(0, 0, 3, 2)))
	for format, clean := range samples {
		if !bytes.Equal(readPublished(t, decodeValid(t, clean)), clean) {
			t.Errorf("a %s without metadata is changed", format)
		}
		published := readPublished(t, decodeValid(t, addPrivateData(t, format, clean)))
		if bytes.Contains(published, []byte("zz")) || format != "gif" && !bytes.Contains(published, []byte(notice)) {
			t.Errorf("%s is published as %q", format, published)
		}
		expected, _, _ := image.Decode(bytes.NewReader(clean))
		if actual, _, err := image.Decode(bytes.NewReader(published)); !reflect.DeepEqual(actual, expected) {
			t.Errorf("the pixels of %s changed: %v", format, err)
		}
		if a := decodeValid(t, published); (format == "jpeg" || format == "png") &&
			(a.Orientation != 6 || a.Width != 2) {
			t.Errorf("%s has orientation %d and width %d", format, a.Orientation, a.Width)
		}
	}
}

func TestLargeFilesAndTheirCopiesHaveOnlyTheCopyright(t *testing.T) {
	t.Setenv("RULEBOOK_CACHE", "off")
	_, noise := newNoiseImage(t, 600, 500)
	directory := t.TempDir()
	testenv.WriteFiles(t, directory, map[string]string{
		"a.png": string(addPrivateData(t, "png", readPublished(t, noise))),
	})
	root, _ := source.OpenRoot(directory)
	a, err := Load(root, filepath.Join(directory, "a.png"))
	if err != nil || a.Bytes < maxRetainedBytes {
		t.Fatal(a, err)
	}
	copies, err := DeriveCopies(a, []int{100, 300}, true)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range append(copies, Copy{Data: readPublished(t, a)}) {
		if bytes.Contains(c.Data, []byte("zzgps")) || !bytes.Contains(c.Data, []byte(notice)) {
			t.Errorf("copy %q has private data or lacks the notice", c.Path)
		}
	}
}

func TestCorruptJPEGIsRejected(t *testing.T) {
	t.Parallel()
	m, _ := newNoiseImage(t, 200, 200)
	var data bytes.Buffer
	if err := jpeg.Encode(&data, m, nil); err != nil {
		t.Fatal(err)
	}
	decodeValid(t, data.Bytes())
	random, middle := rand.New(rand.NewPCG(3, 4)), data.Len()/2
	for trial := range 20 {
		corrupt := slices.Clone(data.Bytes())
		for i := range 512 {
			corrupt[middle+i] = byte(random.IntN(255))
		}
		if trial == 0 {
			corrupt = slices.Delete(corrupt, middle, middle+2000)
		}
		if _, err := Decode("a.jpg", corrupt); err == nil {
			t.Errorf("trial %d is accepted", trial)
		}
	}
	progressive := readPDFSample(t, "progressive.jpg")
	decodeValid(t, progressive)
	// A changed byte must not cause a panic.
	for _, valid := range [][]byte{progressive, readPDFSample(t, "lossy.webp"), encodeSamples(t)["gif"]} {
		for i := 0; i < len(valid); i += 3 {
			corrupt := slices.Clone(valid)
			corrupt[i] = byte(random.IntN(256))
			_, _ = Decode("a", corrupt)
		}
	}
}

func TestJPEGRestartIntervalsAreVerified(t *testing.T) {
	t.Parallel()
	m, _ := newNoiseImage(t, 16, 16)
	var unit bytes.Buffer
	if err := jpeg.Encode(&unit, m, nil); err != nil {
		t.Fatal(err)
	}
	// The image is widened to three minimum coded units, each in its own restart interval.
	header := slices.Clone(unit.Bytes()[:2])
	var scan []byte
	for segment := range splitJPEG(unit.Bytes()) {
		switch segment.marker {
		case baselineMarker:
			segment.body[4] *= 3
		case scanMarker:
			header = append(header, encodeJPEGSegment(restartIntervalMarker, []byte{0, 1})...)
			scan = segment.scan
		case endMarker:
			continue
		}
		header = append(header, encodeJPEGSegment(segment.marker, segment.body)...)
	}
	twoUnits := slices.Concat(header, scan, []byte{0xFF, firstRestartMarker}, scan)
	decodeValid(t, slices.Concat(twoUnits, []byte{0xFF, 0xFF, firstRestartMarker + 1}, scan, []byte{0xFF, endMarker}))
	if _, err := Decode("a.jpg", append(twoUnits, 0xFF, endMarker)); err == nil {
		t.Error("a file that lacks an interval is accepted")
	}
}

func TestColorsAreConvertedInEveryRendition(t *testing.T) {
	t.Parallel()
	var linear bytes.Buffer
	if err := png.Encode(&linear, &image.Gray{Pix: []byte{128}, Stride: 1, Rect: image.Rect(0, 0, 1, 1)}); err != nil {
		t.Fatal(err)
	}
	gamma := appendPNGChunk(nil, "gAMA", binary.BigEndian.AppendUint32(nil, 100_000))
	for name, test := range map[string]struct {
		data     []byte
		expected color.RGBA
	}{
		"linear gray": {slices.Insert(linear.Bytes(), 33, gamma...), color.RGBA{188, 188, 188, 255}},
		"CMYK red":    {readPDFSample(t, "cmyk.jpg"), color.RGBA{237, 28, 36, 255}},
	} {
		a := decodeValid(t, test.data)
		copies, err := DeriveCopies(a, []int{a.Width}, true)
		layer, _, layerErr := DeriveLayers(a, a.Width, a.Height, false)
		if err != nil || layerErr != nil || layer.Channels == 4 || bytes.Contains(test.data, layer.Data) {
			t.Fatalf("%s is not converted: %v, %v", name, err, layerErr)
		}
		if published, _ := a.Read(); a.ColorChannels == 4 && !bytes.Equal(published, copies[0].Data) {
			t.Errorf("the full-size file of %s is not converted", name)
		}
		m, _, _ := image.Decode(bytes.NewReader(copies[0].Data))
		c, e := color.RGBAModel.Convert(m.At(0, 0)).(color.RGBA), test.expected
		if max(c.R, e.R)-min(c.R, e.R) > 4 || max(c.G, e.G)-min(c.G, e.G) > 4 || max(c.B, e.B)-min(c.B, e.B) > 4 {
			t.Errorf("%s is %v, expected %v", name, c, e)
		}
	}
}
