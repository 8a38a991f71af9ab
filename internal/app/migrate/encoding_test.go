package migrate_test

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"

	"rulebook"
	"rulebook/internal/testenv"
	_ "rulebook/javascript"
)

func runCommand(t *testing.T, expectedCode int, commandLine string) string {
	t.Helper()
	var output strings.Builder
	if code := rulebook.Run(t.Context(), strings.Fields(commandLine), &output, &output); code != expectedCode {
		t.Fatalf("%s: exit code %d, expected %d\n%s", commandLine, code, expectedCode, &output)
	}
	return output.String()
}

func TestConversionKeepsOriginalsModesAndLineEndings(t *testing.T) {
	t.Chdir(t.TempDir())
	texts := map[string]string{
		"book.toml":     "title = 'Řeč'\nrules = 'rules.mjs'\n",
		"rules.mjs":     "export { word } from './words.mjs'; // Řeč\n",
		"words.mjs":     "export const word = 'Meč';\n",
		"data/arms.csv": "Name\nŠtít\n",
		"a.md":          "# Řeč\r\n\r\n{{ word }}, {{ range data.arms }}{{ .Name }}{{ end }}\r\n",
	}
	originals := map[string]string{"unread.csv": "\xd8\n", "b.md": "# Žít\n"}
	for name, text := range texts {
		originals[name], _ = charmap.Windows1250.NewEncoder().String(text)
	}
	testenv.WriteFiles(t, ".", originals)
	if err := os.Chmod("a.md", 0o600); err != nil {
		t.Fatal(err)
	}
	if output := runCommand(t, 1, "build"); !strings.Contains(output, "book.toml:1:10: this file is not UTF-8") {
		t.Errorf("got %s", output)
	}
	runCommand(t, 2, "migrate --encoding klingon")
	runCommand(t, 1, "migrate --encoding utf-16le")
	if testenv.ReadFile(t, "a.md") != originals["a.md"] {
		t.Fatal("a single-byte file was converted from UTF-16")
	}
	if output := runCommand(t, 0, "migrate --encoding cp1250"); !strings.Contains(output, `check that "Štít"`) {
		t.Errorf("got %s", output)
	}
	for name, original := range originals {
		if text, isConverted := texts[name]; !isConverted && testenv.ReadFile(t, name) != original {
			t.Errorf("%s was changed", name)
		} else if isConverted && (strings.TrimPrefix(testenv.ReadFile(t, name), "\uFEFF") != text ||
			testenv.ReadFile(t, name+".windows-1250.orig") != original) {
			t.Errorf("%s is now %q, or its original is lost", name, testenv.ReadFile(t, name))
		}
	}
	for _, name := range []string{"a.md", "a.md.windows-1250.orig"} {
		if info, err := os.Stat(name); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("%s: got %v, %v", name, info.Mode(), err)
		}
	}
	runCommand(t, 0, "check --update")
	if output := runCommand(t, 0, "migrate --encoding cp1250"); output != "no goldens need migration\n" {
		t.Errorf("a second run printed %s", output)
	}
}
