package hyphen

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"

	"rulebook/internal/project/design"
	"rulebook/internal/testenv"
)

func readInstalled(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(testenv.RequireFile(t, path))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestBreaksMatchLibhyphen(t *testing.T) {
	testenv.MarkIntegration(t)
	const sample = 5000
	testenv.RequireFile(t, "/usr/include/hyphen.h")
	peer := filepath.Join(t.TempDir(), "libhyphen")
	if out, err := exec.Command(testenv.RequireProgram(t, "gcc"), "-o", peer, "testdata/libhyphen.c",
		"-lhyphen").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for list, language := range map[string]struct {
		dictionary string
		encoding   encoding.Encoding
	}{
		"american-english": {"hyph_en_US.dic", encoding.Nop},
		"ngerman":          {"hyph_de_DE.dic", charmap.ISO8859_1},
		"french":           {"hyph_fr.dic", encoding.Nop},
	} {
		t.Run(list, func(t *testing.T) {
			words := strings.Fields(strings.ToLower(string(readInstalled(t, "/usr/share/dict/"+list))))
			words = slices.DeleteFunc(words, func(word string) bool {
				return strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) })
			})
			rand.New(rand.NewPCG(1, 2)).Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
			words = words[:sample]

			dictionary := "/usr/share/hyphen/" + language.dictionary
			patterns, diagnostics := Load(&design.File{Data: readInstalled(t, dictionary)})
			command := exec.Command(peer, dictionary)
			input, _ := language.encoding.NewEncoder().String(strings.Join(words, "\n"))
			command.Stdin = strings.NewReader(input)
			out, err := command.Output()
			out, _ = language.encoding.NewDecoder().Bytes(out)
			expected := strings.Fields(string(out))
			if err != nil || len(diagnostics) > 0 || len(expected) != sample {
				t.Fatalf("libhyphen gave %d words: %v %v", len(expected), err, diagnostics)
			}
			for i, word := range words {
				if actual := hyphenateText(patterns, word); actual != expected[i] {
					t.Errorf("got %s, expected %s", actual, expected[i])
				}
			}
		})
	}
}
