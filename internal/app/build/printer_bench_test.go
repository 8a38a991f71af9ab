package build_test

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"math/rand/v2"
	"runtime/metrics"
	"testing"

	"rulebook/internal/app/build"
	"rulebook/internal/testenv"
)

// BenchmarkPrintFilesOf120Images reports the memory that the runtime holds after writing a book of full-page
// photographs.
func BenchmarkPrintFilesOf120Images(b *testing.B) {
	b.Setenv("RULEBOOK_CACHE", "off")
	photograph := image.NewYCbCr(image.Rect(0, 0, 2625, 3375), image.YCbCrSubsampleRatio420)
	random := rand.New(rand.NewPCG(1, 2))
	for _, plane := range [][]byte{photograph.Y, photograph.Cb, photograph.Cr} {
		for i := range plane {
			plane[i] = byte(64 + i/40_000%128 + random.IntN(20))
		}
	}
	var data bytes.Buffer
	if err := jpeg.Encode(&data, photograph, &jpeg.Options{Quality: 85}); err != nil {
		b.Fatal(err)
	}
	directory, chapter := b.TempDir(), "# A\n"
	for i := range 120 {
		// The trailing byte gives each file its own digest.
		testenv.WriteFiles(b, directory, map[string]string{fmt.Sprint(i, ".jpg"): data.String() + string(rune(i))})
		chapter += fmt.Sprintf("\n![a](%d.jpg){.full-page}\n", i)
	}
	testenv.WriteFiles(b, directory, map[string]string{
		"a.md": chapter, "book.toml": "title = 'A'\npaper = 'letter'\nprint = 'lulu'\nbleed = '0.125in'",
	})
	for b.Loop() {
		request := build.Request{OutputDirectory: b.TempDir() + "/out", Formats: []string{"pdf"}}
		if _, diagnostics := (build.Builder{}).Publish([]string{directory}, request); diagnostics.HasErrors() {
			b.Fatal(diagnostics)
		}
	}
	total := []metrics.Sample{{Name: "/memory/classes/total:bytes"}}
	metrics.Read(total)
	b.ReportMetric(float64(total[0].Value.Uint64())/1e6, "peak-MB")
}
