package scaffold

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/mod/modfile"

	"rulebook/internal/write"
)

const modulePath = "rulebook"

// Source is a checkout of Rulebook. A Go game reaches it with a replace, as the
// project has no public address.
type Source struct {
	// moduleFiles are the game's go.mod and go.sum.
	moduleFiles []write.File
}

// FindSource returns the checkout at dir or, when dir is empty, the one that holds the working directory.
func FindSource(dir string) (*Source, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	for {
		if module := readModule(abs); module != nil {
			return newSource(abs, module)
		}
		if dir != "" {
			return nil,
				fmt.Errorf("--source %s is not Rulebook's source: it has no go.mod for the module %q", dir, modulePath)
		}
		if filepath.Dir(abs) == abs {
			return nil,
				errors.New(
					"a Go game needs Rulebook's source, which has no public address; give the path of your copy with " +
						"--source")
		}
		abs = filepath.Dir(abs)
	}
}

// readModule returns nil unless dir holds Rulebook's go.mod.
func readModule(dir string) *modfile.File {
	text, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	if err != nil || modfile.ModulePath(text) != modulePath {
		return nil
	}
	module, err := modfile.ParseLax("go.mod", text, nil)
	if err != nil || module.Go == nil {
		return nil
	}
	return module
}

// newSource gives the game Rulebook's own requirements and sums, so that it
// builds from the module cache without "go mod tidy".
func newSource(dir string, rulebook *modfile.File) (*Source, error) {
	sums, err := os.ReadFile(filepath.Join(dir, "go.sum"))
	if err != nil {
		return nil, err
	}
	text := fmt.Sprintf("module game\n\ngo %s\n\nrequire %s v0.0.0\n\nreplace %[2]s => %s\n\nrequire (\n",
		rulebook.Go.Version, modulePath, modfile.AutoQuote(filepath.ToSlash(dir)))
	for _, required := range rulebook.Require {
		text += fmt.Sprintf("\t%s %s // indirect\n", required.Mod.Path, required.Mod.Version)
	}
	return &Source{[]write.File{{Path: "go.mod", Data: []byte(text + ")\n")}, {Path: "go.sum", Data: sums}}}, nil
}
