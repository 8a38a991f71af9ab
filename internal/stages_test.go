package internal_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
)

// stages lists the folders of internal/. Each may import itself and the rows above it.
var stages = [][]string{
	{"doc", "diag", "source", "locale", "memo", "numeral", "parallel"},
	{"template"},
	{"project"},
	{"markdown"},
	{"verify"},
	{"typeset"},
	{"write"},
	{"app"},
}

func stageOf(path string) int {
	folder, _, _ := strings.Cut(path, "/")
	return slices.IndexFunc(stages, func(folders []string) bool { return slices.Contains(folders, folder) })
}

// isTestSupport reports whether a folder serves only tests, which may import any stage.
func isTestSupport(name string) bool {
	return name == "testdata" || name == "testenv" || strings.HasSuffix(name, "test")
}

func TestImportsRunOneWay(t *testing.T) {
	err := fs.WalkDir(os.DirFS("."), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && isTestSupport(entry.Name()):
			return fs.SkipDir
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		case stageOf(path) < 0:
			t.Errorf("%s is in no stage", path)
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported, own := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "rulebook/internal/")
			if own && (stageOf(imported) > stageOf(path) || stageOf(imported) < 0) {
				t.Errorf("%s imports %s, which is no earlier stage", path, imported)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
