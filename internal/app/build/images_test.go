package build_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"rulebook/internal/app/build"
	"rulebook/internal/app/build/buildtest"
	"rulebook/internal/testenv"
	"rulebook/internal/write"
)

func TestSVGSecretsAreOnlyInTheFullEdition(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	testenv.WriteFiles(t, directory, map[string]string{
		"a.md": "# A\n\n![map](map.svg)\n",
		"map.svg": `<svg width="99" height="99"><text y="20">Hall</text><text y="50" ` +
			`class="secret">Trapdoor</text></svg>`,
	})
	full := buildtest.Compile(t, directory, nil)
	players, diagnostics := full.CreatePlayersEdition()
	if players == nil || !full.HasSecrets() {
		t.Fatalf("the book has no players' edition: %v", diagnostics)
	}
	for book, expectsSecret := range map[*build.Book]bool{full: true, players: false} {
		content := strings.Join(slices.Collect(maps.Values(renderFiles(t, book, "md"))), "")
		if !strings.Contains(content, "Hall") || strings.Contains(content, "Trapdoor") != expectsSecret {
			t.Errorf("with expectsSecret = %t, the files are %s", expectsSecret, content)
		}
	}
}

func TestSystemFontIsUsedAndNamedOnce(t *testing.T) {
	t.Parallel()
	testenv.RequireFile(t, "/usr/share/fonts/truetype/ancient-scripts/Symbola_hint.ttf")
	directory := t.TempDir()
	testenv.WriteFiles(t, directory, map[string]string{"a.md": "# A\n\nFire 🔥 and 🔥.\n\nAn icon: \uE123\n"})
	_, diagnostics := build.Builder{}.Render(buildtest.Compile(t, directory, nil), []string{"pdf"}, write.Options{})
	text := diagnostics.String()
	if len(diagnostics) != 2 || !strings.Contains(text, "no font has \uE123") ||
		diagnostics[0].Pos.Line != 3 ||
		!strings.Contains(text, "warning: no font of the book has 🔥 (U+1F525), so the PDF uses the system font /") {
		t.Errorf("the diagnostics are:\n%s", text)
	}
}
