// Package program finds and recompiles the source of the running executable, which contains the Go rules.
package program

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	"golang.org/x/mod/modfile"
)

// Program is the source of a command.
type Program struct {
	// Dir is the working directory of the go command, and Main is the main package's path from there.
	Dir, Main string
	flags     []string
}

// Finder locates the source of the running command.
type Finder struct{ mainFile string }

// NewFinder must be called on the main goroutine, whose stack names the file of the main function.
func NewFinder() Finder { return Finder{findMainFile()} }

// Find looks for the command's module at or above each directory in turn.
func (f Finder) Find(directories ...string) (*Program, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return nil, errors.New("the go command is not installed")
	}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return nil, errors.New("this program does not record its source")
	}
	p := &Program{Main: info.Path}
	for _, setting := range info.Settings {
		if setting.Key == "-tags" {
			p.flags = append(p.flags, "-tags="+setting.Value)
		}
	}
	if info.Path == "command-line-arguments" && filepath.IsAbs(f.mainFile) { // As after "go run main.go".
		p.Dir, p.Main = filepath.Dir(f.mainFile), f.mainFile
		return p, nil
	}
	for _, directory := range directories {
		p.Dir = findModuleAbove(directory, info.Main.Path)
		main, err := os.Stat(filepath.Join(p.Dir, strings.TrimPrefix(info.Path, info.Main.Path)))
		if p.Dir != "" && err == nil && main.IsDir() {
			return p, nil
		}
	}
	return nil, fmt.Errorf("the source of %s is not in this project", info.Path)
}

func findMainFile() string {
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for {
		frame, more := frames.Next()
		if frame.Function == "main.main" {
			return filepath.FromSlash(frame.File)
		}
		if !more {
			return ""
		}
	}
}

func findModuleAbove(directory, module string) string {
	for ; ; directory = filepath.Dir(directory) {
		if text, err := os.ReadFile(filepath.Join(directory, "go.mod")); err == nil &&
			modfile.ModulePath(text) == module {
			return directory
		}
		if directory == filepath.Dir(directory) {
			return ""
		}
	}
}

// runGo runs the go command on the main package. If that fails, the error holds its standard error.
func (p *Program) runGo(ctx context.Context, env []string, subcommand string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "go", append(append([]string{subcommand, "-buildvcs=false"}, p.flags...),
		append(args, p.Main)...)...)
	cmd.Dir = p.Dir
	cmd.Env = append(cmd.Environ(), env...)
	var errorOutput strings.Builder
	cmd.Stderr = &errorOutput
	output, err := cmd.Output()
	if err != nil && errorOutput.Len() > 0 {
		return nil, errors.New(strings.TrimSpace(errorOutput.String()))
	}
	return output, err
}

// Package is one of the program's packages, as go list describes it.
type Package struct {
	Dir, ImportPath, Name string
	// Export is the package's export data file, if ListPackages was given -export.
	Export              string
	Standard            bool
	GoFiles, EmbedFiles []string
	Deps                []string
	Module              *struct {
		Main    bool
		GoMod   string
		Replace *struct{ Version string }
	}
}

// IsEditable reports whether the package is in the main module, or in one replaced by a local directory.
func (p Package) IsEditable() bool {
	m := p.Module
	return !p.Standard && (m == nil || m.Main || m.Replace != nil && m.Replace.Version == "")
}

// ListPackages returns the program's packages, each after those that it imports.
func (p *Program) ListPackages(ctx context.Context, flags ...string) ([]Package, error) {
	output, err := p.runGo(ctx, nil, "list",
		append(flags, "-deps", "-json=Dir,ImportPath,Name,Export,Standard,GoFiles,EmbedFiles,Deps,Module")...)
	if err != nil {
		return nil, err
	}
	var packages []Package
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var pkg Package
		if err := decoder.Decode(&pkg); err != nil {
			return nil, err
		}
		packages = append(packages, pkg)
	}
	return packages, nil
}

// ListSources returns the source files of the editable packages, which may be outside the project.
func (p *Program) ListSources(ctx context.Context) ([]string, error) {
	packages, err := p.ListPackages(ctx, "-e")
	var files []string
	for _, pkg := range packages {
		if !pkg.IsEditable() {
			continue
		}
		if pkg.Module != nil {
			files = append(files, pkg.Module.GoMod)
		}
		for _, name := range append(pkg.GoFiles, pkg.EmbedFiles...) {
			files = append(files, filepath.Join(pkg.Dir, name))
		}
	}
	return files, err
}

// Build compiles the program without debug information, which links faster. Temporary files go in the directory of
// executable, since a canceled build does not remove them.
func (p *Program) Build(ctx context.Context, executable string, flags ...string) error {
	_, err := p.runGo(ctx, []string{"GOTMPDIR=" + filepath.Dir(executable)}, "build",
		append(flags, "-ldflags=-s -w", "-o", executable)...)
	return err
}
