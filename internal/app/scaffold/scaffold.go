// Package scaffold writes a new project: a small game that builds and passes check.
package scaffold

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"text/template"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"rulebook/internal/app/build"
	"rulebook/internal/app/check"
	"rulebook/internal/project"
	"rulebook/internal/write"
	"rulebook/templates/starter"
	"rulebook/templates/starter/rules"
)

// Game specifies the project to write.
type Game struct {
	// Dir is the project's directory. It may exist already.
	Dir string
	// Source is set for rules in Go, and nil for JavaScript.
	Source *Source
	// WorkingDirectory is the slash path from the repository root to the project, if they differ.
	WorkingDirectory string
}

// Command returns the command that runs Rulebook for this game.
func (g Game) Command() string {
	if g.Source != nil {
		return "go run ."
	}
	return "rulebook"
}

// Name returns the book's name. The book is in content/NAME rather than in Dir, so that its goldens still apply in a
// clone with another name.
func (g Game) Name() string {
	dir, _ := filepath.Abs(g.Dir) // On an error the default name is used.
	name := strings.Join(strings.FieldsFunc(norm.NFC.String(filepath.Base(dir)), func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.N) && r != '_'
	}), "-")
	switch strings.ToLower(name) {
	case "", "content", "golden", "node_modules", "out", "theme":
		return "game"
	}
	return name
}

// Create writes all of the game's files or none, and overwrites nothing.
func (g Game) Create() error {
	if project.IsConfigured(g.Dir) {
		return fmt.Errorf("%s is a book already; nothing was written", g.Dir)
	}
	files, err := g.renderSources()
	if err != nil {
		return err
	}
	if files, err = g.addGoldens(files); err != nil {
		return err
	}
	return installFiles(g.Dir, files)
}

func (g Game) renderSources() ([]write.File, error) {
	if g.Source == nil {
		return g.renderTemplates("common", "js")
	}
	files, err := g.renderTemplates("common", "go")
	if err != nil {
		return nil, err
	}
	goRules, err := starter.Files.ReadFile("rules/rules.go")
	files = append(files, write.File{Path: "rules/rules.go", Data: goRules})
	return append(files, g.Source.moduleFiles...), err
}

// RenderWorkflow returns the CI workflow for a JavaScript game whose project is at the slash path directory in its
// repository. The file's path is relative to the repository root.
func RenderWorkflow(directory string) (write.File, error) {
	files, err := Game{WorkingDirectory: strings.TrimPrefix(path.Clean("/"+directory), "/")}.renderTemplates("common")
	if err != nil {
		return write.File{}, err
	}
	return files[slices.IndexFunc(files, func(f write.File) bool { return strings.HasPrefix(f.Path, ".github/") })], nil
}

// renderTemplates fills in the starter's files from the named sets.
func (g Game) renderTemplates(sets ...string) (files []write.File, err error) {
	for _, set := range sets {
		directory, err := fs.Sub(starter.Files, "files/"+set)
		if err != nil {
			return nil, err
		}
		setFiles, err := readAllFiles(directory, ".")
		if err != nil {
			return nil, err
		}
		files = append(files, setFiles...)
	}
	for i, file := range files {
		t, err := template.New(file.Path).Delims("«", "»").Parse(string(file.Data))
		if err != nil {
			return nil, err
		}
		var text bytes.Buffer
		if err := t.Execute(&text, g); err != nil {
			return nil, err
		}
		// The .in suffix hides a template from git and the Go tools in this repository.
		path := strings.TrimSuffix(strings.Replace(file.Path, "NAME", g.Name(), 1), ".in")
		files[i] = write.File{Path: path, Data: text.Bytes()}
	}
	return files, nil
}

// addGoldens runs check on a temporary copy of files. The starter's Go rules are compiled into this program, so no Go
// toolchain is needed.
func (g Game) addGoldens(files []write.File) ([]write.File, error) {
	scratch, err := os.MkdirTemp("", "rulebook-init")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	if err := createFiles(scratch, files); err != nil {
		return nil, err
	}
	builder := build.Builder{Games: build.Games{g.Name(): rules.All()}}
	if report := check.Run(builder, []string{filepath.Join(scratch, "content", g.Name())},
		check.Options{Update: true}); !report.OK() {
		return nil, errors.New(
			strings.TrimSpace(strings.ReplaceAll(report.FormatDiagnostics(), filepath.ToSlash(scratch)+"/", "")))
	}
	goldens, err := readAllFiles(os.DirFS(scratch), "golden")
	return append(files, goldens...), err
}

func readAllFiles(fsys fs.FS, dir string) (files []write.File, err error) {
	err = fs.WalkDir(fsys, dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(fsys, path)
		files = append(files, write.File{Path: path, Data: data})
		return err
	})
	return files, err
}
