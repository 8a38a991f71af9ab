package source

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"rulebook/internal/diag"
)

func TestDecodeNormalizesText(t *testing.T) {
	const expected = "# Café\n\n“−30”\n"
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order,
			unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(expected, "\n", "\r\n"))
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	for name, saved := range map[string]string{
		"BOM":              "\uFEFF" + expected,
		"CRLF":             strings.ReplaceAll(expected, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(expected, "\n", "\r"),
		"no final newline": strings.TrimSuffix(expected, "\n"),
		"decomposed":       strings.ReplaceAll(expected, "é", "e\u0301"),
		"UTF-16LE":         utf16(unicode.LittleEndian),
		"UTF-16BE":         utf16(unicode.BigEndian),
	} {
		if file, diagnostics := Decode("f", []byte(saved)); len(diagnostics) > 0 || file.Text != expected {
			t.Errorf("%s: got %+v, %v", name, file, diagnostics)
		}
	}
}

func TestDecodeRejectsOtherEncodings(t *testing.T) {
	for saved, expected := range map[string]string{
		"a\r\nCaf\xe9 \x93x\x94":                  "f:2:4: this file is not UTF-8: it has an invalid byte",
		"\uFEFF\uFFFD é\xe9":                      "f:1:4: this file is not UTF-8: it has an invalid byte",
		"cut short: \xc3":                         "f:1:12: this file is not UTF-8: it has an invalid byte",
		strings.Repeat("é\n", 9000) + "\xd8e\xe8": "f:9001:1: this file is not UTF-8: it has an invalid byte",
		"a\x00\xe9\x00":                           "f:1:2: this file is not UTF-8: it has a NUL byte",
		"\xff\xfe\x00\x00a\x00\x00\x00":           "f:1:1: this file is not UTF-8: it has a NUL byte",
	} {
		file, diagnostics := Decode("f", []byte(saved))
		actual := diagnostics.String()
		if file != nil || !strings.HasPrefix(actual, expected) || !strings.Contains(actual, "migrate --encoding") {
			t.Errorf("%.40q: got %s", saved, actual)
		}
	}
}

func TestPosAgreesWithCounting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		var text strings.Builder
		for range random.IntN(2000) {
			if text.WriteString([]string{"a", "é", "−", "🎲"}[random.IntN(4)]); random.IntN(150) == 0 {
				text.WriteByte('\n')
			}
		}
		file, expected := &File{Name: "f", Text: text.String()}, diag.Start("f")
		for offset, r := range file.Text + "$" {
			if actual := file.Pos(offset); actual != expected {
				t.Fatalf("offset %d is at %v, expected %v", offset, actual, expected)
			}
			if expected.Col++; r == '\n' {
				expected.Line, expected.Col = expected.Line+1, 1
			}
		}
	}
}

func TestMaskHidesAllPunctuation(t *testing.T) {
	masked := Mask("a" + punctuation)
	if strings.ContainsAny(masked, punctuation) || Unmask(masked) != "a"+punctuation {
		t.Errorf("got %q", masked)
	}
	if file, _ := Decode("f", []byte(masked)); strings.ContainsAny(Unmask(file.Text), punctuation) {
		t.Error("an author's noncharacters were taken for masks")
	}
}

func TestRootReadsOnlyInside(t *testing.T) {
	outer := t.TempDir()
	dir := filepath.Join(outer, "project")
	err := errors.Join(
		os.MkdirAll(filepath.Join(dir, "Maps"), 0o777),
		os.WriteFile(filepath.Join(outer, "private.md"), nil, 0o666),
		os.WriteFile(filepath.Join(dir, "Maps", "Cafe\u0301.md"), nil, 0o666),
		os.WriteFile(filepath.Join(dir, "huge.md"), nil, 0o666),
		os.Truncate(filepath.Join(dir, "huge.md"), MaxTextSize+1),
		os.Symlink("../private.md", filepath.Join(dir, "escape.md")),
		os.Symlink("Maps", filepath.Join(dir, "alias")),
	)
	root, openErr := OpenRoot(dir)
	if err = errors.Join(err, openErr); err != nil {
		t.Fatal(err)
	}
	for name, expected := range map[string]string{
		"maps/café.MD": "", "alias/Café.md": "",
		"../private.md": "leads outside the project", "escape.md": "leads outside the project",
		"Maps": "is not a file", "gone.md": "does not exist", "huge.md": "over the limit of 16 MB",
	} {
		if _, diagnostics := root.ReadText(filepath.Join(dir, name),
			diag.Start("f")); (expected == "") != (len(diagnostics) == 0) ||
			!strings.Contains(diagnostics.String(), expected) {
			t.Errorf("%s: got %v, expected %q", name, diagnostics, expected)
		}
	}
	if _, err := root.Resolve(filepath.Join(dir, "gone.md")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
}
