package font

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"codeberg.org/go-fonts/dejavu/dejavusanscondensed"
	"codeberg.org/go-fonts/latin-modern/lmroman10regular"
	"codeberg.org/go-fonts/liberation/liberationserifregular"
	"codeberg.org/go-fonts/stix/stix2textitalic"

	"rulebook/internal/project/design"
	"rulebook/internal/testenv"
)

var samples = map[string][]string{
	"Latin": {
		"The official waffle: AVATAR, To Yaks. A T fjord Quixotic Thief's “afflicted” staff",
		"Roll 11 (2d6 + 4) at DC 15; 1/2 of 1,250 is 625.", "Größe, déjà vu, cre\u0300me, shelf\u200Clike",
	},
	"Greek":      {"Ρίξε τα ζάρια, ΑΥΤΑ Ταξίδι"},
	"Cyrillic":   {"Бросьте кости, ГДЕ Удача Тавро"},
	"Arabic":     {"السلام عليكم ولا يمكن أن يقل الضرر", "بِسْمِ اللَّهِ الرَّحْمَٰنِ", "می\u200Cخواهم"},
	"Hebrew":     {"הטילו קוביות (בערך)", "שָׁלוֹם עוֹלָם בְּרֵאשִׁית"},
	"Devanagari": {"क्षत्रिय की शक्ति और बुद्धि हिन्दी में फेंकें।"},
	"Tamil":      {"நீங்கள் எதிரியைத் தாக்கும்போது"},
	"Bengali":    {"আপনি যখন শত্রুকে আক্রমণ করেন"},
	"Thai":       {"เมื่อคุณโจมตีศัตรูให้ทอยลูกเต๋า น้ำ ป่า ญู"},
	"Han":        {"当你攻击敌人时，掷骰子。"},
}

// generateLatinLines returns random text, to detect any lookup that the pair fast path misses.
func generateLatinLines() (lines []string) {
	random, letters := rand.New(rand.NewPCG(1, 2)), []rune("fffiiljttsscThQuyAVWLPYraeo.,-’“/()1147éÄß")
	for range 150 {
		line := []rune("a")
		for range 8 {
			line = append(line, ' ')
			for range 1 + random.IntN(6) {
				line = append(line, letters[random.IntN(len(letters))])
			}
		}
		lines = append(lines, string(line))
	}
	return lines
}

// describePositions returns the ID and position of each glyph of words, and then the total advance.
func describePositions(words []*Word) (out []string) {
	x := int32(0)
	for i, word := range words {
		if i > 0 {
			x += words[i-1].Kern(word)
		}
		for _, g := range word.Glyphs {
			if !word.IsSpace() { // HarfBuzz may move a space, which draws nothing
				out = append(out, fmt.Sprintf("%d@%d,%d", g.ID, x+g.X, g.Y))
			}
			x += g.Advance
		}
	}
	return append(out, fmt.Sprint(x))
}

func parseHarfBuzzPositions(t *testing.T, line string, space uint16) (out []string) {
	t.Helper()
	var glyphs []struct{ G, Dx, Dy, Ax int }
	if err := json.Unmarshal([]byte(line), &glyphs); err != nil {
		t.Fatal(err)
	}
	x := 0
	for _, g := range glyphs {
		if g.G != int(space) {
			out = append(out, fmt.Sprintf("%d@%d,%d", g.G, x+g.Dx, g.Dy))
		}
		x += g.Ax
	}
	return append(out, fmt.Sprint(x))
}

func TestShapingEqualsHarfBuzz(t *testing.T) {
	program, dir := testenv.RequireProgram(t, "hb-shape"), t.TempDir()
	const noto, opentype, variable = "/usr/share/fonts/truetype/noto/", "/usr/share/fonts/opentype/",
		"source-serif/VAR/SourceSerif4Variable-Roman."
	for _, test := range []struct {
		path, scripts, features string
		data                    []byte
		weight                  int
	}{
		{path: "Liberation", data: liberationserifregular.TTF, scripts: "Latin Greek Cyrillic Hebrew"},
		{path: "DejaVu", data: dejavusanscondensed.TTF, scripts: "Latin Greek Arabic"},
		{path: "STIX", data: stix2textitalic.TTF, scripts: "Latin Greek Cyrillic"},
		{path: "STIX", data: stix2textitalic.TTF, scripts: "Latin", features: "smcp onum tnum -liga"},
		{path: "LatinModern", data: lmroman10regular.TTF, scripts: "Latin"},
		{path: opentype + "ebgaramond/EBGaramond12-Regular.otf", scripts: "Latin Greek Cyrillic"},
		{path: opentype + "linux-libertine/LinLibertine_R.otf", scripts: "Latin Greek Cyrillic", features: "dlig"},
		{path: "/usr/share/fonts/truetype/lato/Lato-Regular.ttf", scripts: "Latin Cyrillic"},
		{path: variable + "ttf", scripts: "Latin Cyrillic", weight: 650},
		{path: variable + "otf", scripts: "Latin", weight: 300},
		{path: noto + "NotoNaskhArabic-Regular.ttf", scripts: "Arabic"},
		{path: noto + "NotoSansArabic-Bold.ttf", scripts: "Arabic"},
		{path: noto + "NotoSerifHebrew-Regular.ttf", scripts: "Hebrew"},
		{path: noto + "NotoSerifDevanagari-Regular.ttf", scripts: "Devanagari"},
		{path: noto + "NotoSansTamil-Regular.ttf", scripts: "Tamil"},
		{path: noto + "NotoSerifBengali-Regular.ttf", scripts: "Bengali"},
		{path: noto + "NotoSerifThai-Regular.ttf", scripts: "Thai"},
		{path: opentype + "noto/NotoSansCJK-Regular.ttc", scripts: "Han"},
	} {
		t.Run(filepath.Base(test.path), func(t *testing.T) {
			path := filepath.Join(dir, test.path)
			if test.data == nil {
				path, test.data = readInstalledFont(t, test.path)
			} else if err := os.WriteFile(path, test.data, 0o644); err != nil {
				t.Fatal(err)
			}
			set, diagnostics := NewSet(design.DefaultLook(),
				Source{Family: "trial", File: &design.File{Name: path, Data: test.data}})
			if len(diagnostics) > 0 {
				t.Fatal(diagnostics)
			}
			face := set.Font(Spec{Family: "trial", Weight: test.weight, Features: test.features,
				Lang: "und"}).getFaceAt(0)
			var lines []string
			for script := range strings.FieldsSeq(test.scripts) {
				if lines = append(lines, samples[script]...); script == "Latin" {
					lines = append(lines, generateLatinLines()...)
				}
			}
			lines = slices.DeleteFunc(lines, func(line string) bool {
				return strings.ContainsFunc(line, func(r rune) bool { return !IsInvisible(r) && !face.Has(r) })
			})
			command := exec.Command(program, path, "--text-file=-", "--output-format=json", "--no-glyph-names",
				"--language=und",
				"--remove-default-ignorables", "--features="+strings.ReplaceAll(test.features, " ", ","),
				fmt.Sprint("--variations=wght=", test.weight))
			command.Stdin = strings.NewReader(strings.Join(lines, "\n") + "\n")
			out, err := command.Output()
			results := strings.Fields(string(out))
			if err != nil || len(results) != len(lines) || len(lines) == 0 {
				t.Fatalf("hb-shape gave %d answers for %d lines (%v)", len(results), len(lines), err)
			}
			for i, line := range lines {
				_, rightToLeft := SplitBidiRuns(line, false)
				words := face.AppendWords(nil, line, rightToLeft)
				if rightToLeft {
					slices.Reverse(words)
				}
				if actual, expected := describePositions(words), parseHarfBuzzPositions(t, results[i],
					face.getWord(" ", false).Glyphs[0].ID); !slices.Equal(actual, expected) {
					t.Fatalf("%s\ngot  %v\nwant %v", line, actual, expected)
				}
			}
		})
	}
}

// readInstalledFont reads a system font or, if path is relative, one from an npm package.
func readInstalledFont(t *testing.T, path string) (full string, data []byte) {
	t.Helper()
	if filepath.IsAbs(path) {
		full = testenv.RequireFile(t, path)
	} else {
		full = testenv.RequireNodeModule(t, path)
	}
	data, err := os.ReadFile(full)
	if err != nil {
		t.Fatal(err)
	}
	return full, data
}
