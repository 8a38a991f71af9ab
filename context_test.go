package rulebook_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"rulebook"
)

func writeBook(t *testing.T, chapter string) (dir string) {
	t.Helper()
	dir = filepath.Join(t.TempDir(), "book")
	if err := errors.Join(
		os.Mkdir(dir, 0o777),
		os.WriteFile(filepath.Join(dir, "book.toml"), []byte("title = 'T'\nrules = 'game'\n"), 0o666),
		os.WriteFile(filepath.Join(dir, "a.md"), []byte(chapter), 0o666),
	); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestCancellationStopsTheBuild(t *testing.T) {
	dir, out := writeBook(t, "# A\n\n{{ range 1000 }}{{ slow }} {{ end }}"), filepath.Join(t.TempDir(), "out")
	for name, run := range map[string]func(context.Context, []rulebook.Game) error{
		"build": func(ctx context.Context, games []rulebook.Game) error {
			_, err := rulebook.BuildContext(ctx, dir, rulebook.BuildOptions{Games: games, Out: out})
			return err
		},
		"update": func(ctx context.Context, games []rulebook.Game) error {
			_, err := rulebook.CheckContext(ctx, dir, rulebook.CheckOptions{Games: games, Update: true})
			return err
		},
	} {
		ctx, cancel := context.WithCancel(t.Context())
		calls := 0
		err := run(ctx, []rulebook.Game{{Name: "game", Rules: map[string]any{"slow": func() int {
			cancel()
			calls++
			return 1
		}}}})
		if !errors.Is(err, context.Canceled) || calls != 1 {
			t.Errorf("%s: got %v after %d calls", name, err, calls)
		}
	}
	for _, path := range []string{out, filepath.Join(dir, "golden")} {
		if _, err := os.Stat(path); err == nil {
			t.Errorf("%s was written", path)
		}
	}
}

func TestAWarningIsNotAnError(t *testing.T) {
	dir, out := writeBook(t, "# A\n\nSee [this](gone.md).\n"), t.TempDir()
	result, err := rulebook.BuildContext(t.Context(), dir,
		rulebook.BuildOptions{Games: []rulebook.Game{{Name: "game"}}, Out: out, Formats: []string{"md"}})
	if err != nil || len(result.Diagnostics) != 1 || len(result.Folders) != 1 {
		t.Fatalf("got %+v, %v", result, err)
	}
	if d := result.Diagnostics[0]; !d.Warning || d.Code != "broken-link" || d.Line != 3 || d.Column != 5 ||
		filepath.Base(d.File) != "a.md" {
		t.Errorf("got %#v", d)
	}
	if files, _ := filepath.Glob(filepath.Join(result.Folders[0], "[a-z]*")); len(files) != 1 ||
		filepath.Base(files[0]) != "rulebook.md" {
		t.Errorf("wrote %v", files)
	}
}
