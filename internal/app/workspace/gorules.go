package workspace

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"rulebook/internal/app/program"
	"rulebook/internal/project"
)

// RulesState says whether a book's Go rules are the ones on disk. It is the zero value for other books.
type RulesState struct {
	// Executable is the latest recompiled program, or "" if there is none.
	Executable string
	// IsCompiling is set while a compilation is pending. IsOutdated is set if a source file is known to have changed.
	IsCompiling, IsOutdated bool
	// CompilerErrors are the lines that the last compilation printed, if it failed.
	CompilerErrors []string
	// CannotRecompile says that a source file has changed and why the program cannot be recompiled, or is "".
	CannotRecompile string
}

// goRules recompiles the program when its source changes.
type goRules struct {
	// program is nil if it cannot be recompiled, and findError then says why.
	program   *program.Program
	findError error
	// sources holds the program's files and their directories, once a compilation has listed them.
	sources map[string]bool
	// needsCompiling is initially true, since nothing proves which source the running program was compiled from.
	needsCompiling bool
	// changedFile is a source file that is newer than the last successful compilation, or "".
	changedFile    string
	compilerErrors []string
	executable     string

	tempDirectory    string
	compilationCount int
	// results is nil unless a compilation is running.
	results           chan compilation
	cancelCompilation context.CancelFunc
	compilations      sync.WaitGroup
}

// compilation is the outcome of one go build.
type compilation struct {
	executable string
	sources    []string
	err        error
}

func newGoRules(finder program.Finder, root string) *goRules {
	r := &goRules{needsCompiling: true, cancelCompilation: func() {}}
	r.program, r.findError = finder.Find(root, RealPath("."))
	return r
}

func (r *goRules) close() {
	r.compilations.Wait()
	_ = os.RemoveAll(r.tempDirectory) // The system removes temporary files eventually.
}

// findEditsSinceBuild looks for a Go file that is newer than the running program.
func (r *goRules) findEditsSinceBuild(root string) {
	buildTime := time.Now()
	if executable, err := os.Executable(); err == nil {
		if info, err := os.Stat(executable); err == nil {
			buildTime = info.ModTime()
		}
	}
	if r.program != nil {
		root = r.program.Dir
	}
	// The callback returns only SkipDir and SkipAll.
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() && path != root && project.IsSkippedDirectory(root, path) {
			return filepath.SkipDir
		}
		if info, err := entry.Info(); err == nil && info.ModTime().After(buildTime) && r.recordChange(path) {
			return filepath.SkipAll
		}
		return nil
	})
}

// recordChange reports whether path is a source of the program, and then cancels any running compilation.
func (r *goRules) recordChange(path string) bool {
	name := filepath.Base(path)
	isGo := strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && !strings.HasPrefix(name, ".")
	if !isGo && !r.sources[path] && !slices.Contains([]string{"go.mod", "go.sum", "go.work"}, name) {
		return false
	}
	r.cancelCompilation()
	r.needsCompiling, r.changedFile, r.results = true, path, nil
	return true
}

func (r *goRules) startCompilingIfNeeded(ctx context.Context) {
	if !r.needsCompiling || r.program == nil {
		return
	}
	results := make(chan compilation, 1)
	r.results, r.needsCompiling = results, false
	if r.tempDirectory == "" {
		var err error
		if r.tempDirectory, err = os.MkdirTemp("", "rulebook-rules-"); err != nil {
			results <- compilation{err: err}
			return
		}
	}
	r.compilationCount++
	result := compilation{executable: filepath.Join(r.tempDirectory, fmt.Sprintf("%d.exe", r.compilationCount))}
	ctx, r.cancelCompilation = context.WithCancel(ctx)
	r.compilations.Go(func() {
		if result.sources, result.err = r.program.ListSources(ctx); result.err == nil {
			result.err = r.program.Build(ctx, result.executable)
		}
		results <- result
	})
}

// finishCompiling records result, and returns the directories of the program's source.
func (r *goRules) finishCompiling(result compilation) (directories []string) {
	r.cancelCompilation()
	if r.results, r.compilerErrors = nil, nil; result.err != nil {
		r.compilerErrors = r.formatCompilerErrors(result.err)
	} else {
		_ = os.Remove(r.executable) // Windows keeps a running one, until close.
		r.changedFile, r.executable = "", result.executable
	}
	if result.sources != nil {
		r.sources = map[string]bool{}
	}
	for _, file := range result.sources {
		directory := RealPath(filepath.Dir(file))
		r.sources[RealPath(file)], r.sources[directory] = true, true
		directories = append(directories, directory)
	}
	return directories
}

// formatCompilerErrors makes each line's path relative to the working directory, as in other diagnostics.
func (r *goRules) formatCompilerErrors(err error) (lines []string) {
	position := regexp.MustCompile(`^(.+?\.go)(:\d+.*)`)
	for line := range strings.SplitSeq(err.Error(), "\n") {
		if match := position.FindStringSubmatch(line); match != nil && !filepath.IsAbs(match[1]) {
			line = makeRelative(filepath.Join(r.program.Dir, match[1])) + match[2]
		}
		if !strings.HasPrefix(line, "# ") {
			lines = append(lines, line)
		}
	}
	return lines
}

func (r *goRules) getState() RulesState {
	state := RulesState{IsOutdated: r.changedFile != ""}
	switch {
	case r.program == nil && state.IsOutdated:
		state.CannotRecompile = fmt.Sprintf("%s has changed, but the Go rules cannot be recompiled: %v. "+
			"Figures are stale until you rebuild the program and restart it.", makeRelative(r.changedFile), r.findError)
	case r.program != nil && (r.needsCompiling || r.results != nil):
		state.IsCompiling = true
	default:
		state.CompilerErrors = r.compilerErrors
	}
	return state
}

func makeRelative(path string) string {
	if relative, err := filepath.Rel(RealPath("."), path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}
