package pdf_test

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"rulebook/internal/testenv"
)

// BenchmarkChinese lays out 100,000 characters from a set of 3,000: consecutive code points with uniform frequency, and
// scattered ones with a Zipf distribution.
func BenchmarkChinese(b *testing.B) {
	fontData, err := os.ReadFile(testenv.RequireFile(b, "/usr/share/fonts/truetype/droid/DroidSansFallbackFull.ttf"))
	if err != nil {
		b.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	scattered, zipf := random.Perm(20000), rand.NewZipf(random, 1.05, 10, 2999)
	for _, test := range []struct {
		name string
		next func() int
	}{
		{"ordinary", func() int { return scattered[zipf.Uint64()] }},
		{"consecutive", func() int { return random.IntN(3000) }},
	} {
		b.Run(test.name, func(b *testing.B) {
			var text strings.Builder
			for i := 1; i <= 100_000; i++ {
				if text.WriteRune('一' + rune(test.next())); i%200 == 0 {
					text.WriteString("。\n\n")
				}
			}
			directory := b.TempDir()
			testenv.WriteFiles(b, directory, map[string]string{
				"book.toml": "title = 'A'\nlang = 'zh'\nlook.body = 'f.ttf'\n",
				"f.ttf":     string(fontData),
				"a.md":      "# A\n\n" + text.String(),
			})
			book := compileBook(b, directory)
			for b.Loop() {
				renderPDFs(b, book)
			}
		})
	}
}
