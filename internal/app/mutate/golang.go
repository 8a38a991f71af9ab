package mutate

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"rulebook/internal/app/build"
	"rulebook/internal/app/mutate/gosource"
	"rulebook/internal/app/program"
	"rulebook/internal/app/subprocess"
	"rulebook/internal/template/mutant"
)

// goSubject holds Go rules. Each mutant runs in a subprocess, since package variables are initialized only at startup.
type goSubject struct {
	*game
	source        *program.Program
	rules         *gosource.Rules
	tempDirectory string
	// instrumentedExecutable selects a mutant by an environment variable. The few that it lacks are built separately.
	instrumentedExecutable string
	// timeout limits the check of one mutant.
	timeout    time.Duration
	buildCount atomic.Int64
}

func openGoRules(ctx context.Context, g *game, games build.Games) (ruleSubject, error) {
	if games[g.name] == nil {
		// It reports why the program cannot load them.
		_, diagnostics := build.Builder{Games: games}.LoadTemplates(g.plan)
		return nil, LoadError{diagnostics}
	}
	root, _ := filepath.Abs(g.plan.Root.Dir) // Abs fails only without a working directory.
	workingDirectory, _ := filepath.Abs(".")
	source, err := program.NewFinder().Find(root, workingDirectory)
	if err != nil {
		return nil, fmt.Errorf("the Go rules of %s cannot be recompiled: %w", g.name, err)
	}
	packages, err := source.ListPackages(ctx, "-export")
	if err != nil {
		return nil, err
	}
	isUserPackage, containsRules := classifyPackages(packages, games[g.name])
	p := &goSubject{game: g, source: source, timeout: time.Hour}
	if p.rules, err = gosource.Read(packages, isUserPackage, containsRules); err != nil {
		return nil, err
	}
	for i, m := range p.rules.Mutants {
		if relative, err := filepath.Rel(workingDirectory, m.Pos.File); err == nil {
			p.rules.Mutants[i].Pos.File = filepath.ToSlash(relative)
		}
	}
	p.tempDirectory, err = os.MkdirTemp("", "rulebook-mutate")
	return p, err
}

// classifyPackages returns two predicates. isUserPackage excludes the packages of Rulebook itself. containsRules
// selects those that declare a function in rules, and their imports; if rules has only constants, it selects all.
func classifyPackages(
	packages []program.Package, rules map[string]any,
) (isUserPackage, containsRules func(program.Package) bool) {
	var functions, engine, game []string
	for _, rule := range rules {
		if value := reflect.ValueOf(rule); value.Kind() == reflect.Func {
			functions = append(functions, strings.ReplaceAll(runtime.FuncForPC(value.Pointer()).Name(), "%2e", "."))
		}
	}
	for _, p := range packages {
		prefix := p.ImportPath + "."
		if p.Name == "main" {
			prefix = "main."
		}
		if p.ImportPath == "rulebook" || p.ImportPath == "rulebook/javascript" {
			engine = append(append(engine, p.ImportPath), p.Deps...)
		} else if !strings.HasPrefix(p.ImportPath, "rulebook/dice") && p.IsEditable() &&
			slices.ContainsFunc(functions, func(name string) bool { return strings.HasPrefix(name, prefix) }) {
			game = append(append(game, p.ImportPath), p.Deps...)
		}
	}
	return func(p program.Package) bool { return p.IsEditable() && !slices.Contains(engine, p.ImportPath) },
		func(p program.Package) bool { return game == nil || slices.Contains(game, p.ImportPath) }
}

func (p *goSubject) listMutants() []mutant.Mutant { return p.rules.Mutants }

func (p *goSubject) close() { os.RemoveAll(p.tempDirectory) }

func (p *goSubject) findReached(ctx context.Context) (_ map[int]bool, err error) {
	if p.instrumentedExecutable, err = p.compileWithOverlay(ctx, p.rules.Instrumented); err != nil {
		return nil, fmt.Errorf("the rules of %s did not compile once rewritten; this is a bug in rulebook:\n%w",
			p.name, err)
	}
	logPath := filepath.Join(p.tempDirectory, "reached")
	if err := os.WriteFile(logPath, nil, 0o600); err != nil {
		return nil, err
	}
	start := time.Now()
	if p.checkBooks(ctx, p.instrumentedExecutable, gosource.ReachedVariable+"="+logPath) != Survived {
		return nil, p.newBaselineError()
	}
	p.timeout = 20*time.Second + 20*time.Since(start)
	reachedIDs, err := os.ReadFile(logPath)
	reached := map[int]bool{}
	for number := range strings.FieldsSeq(string(reachedIDs)) {
		id, _ := strconv.Atoi(number)
		reached[id] = true
	}
	for i := range p.rules.Mutants {
		reached[i+1] = reached[i+1] || p.rules.GetStandaloneOverlay(i+1) != nil
	}
	return reached, err
}

func (p *goSubject) runMutant(ctx context.Context, id int) Verdict {
	files := p.rules.GetStandaloneOverlay(id)
	if files == nil {
		return p.checkBooks(ctx, p.instrumentedExecutable, gosource.ActiveVariable+"="+strconv.Itoa(id))
	}
	executable, err := p.compileWithOverlay(ctx, files)
	defer os.RemoveAll(filepath.Dir(executable))
	if err != nil {
		return Invalid
	}
	return p.checkBooks(ctx, executable)
}

// compileWithOverlay builds the program with files replaced, in a new directory.
func (p *goSubject) compileWithOverlay(ctx context.Context, files gosource.Overlay) (executable string, err error) {
	directory := filepath.Join(p.tempDirectory, strconv.FormatInt(p.buildCount.Add(1), 10))
	executable, overlayPath := filepath.Join(directory, "mutant.exe"), filepath.Join(directory, "overlay.json")
	if err := os.Mkdir(directory, 0o700); err != nil {
		return executable, err
	}
	replacements := map[string]string{}
	for path, text := range files {
		replacements[path] = filepath.Join(directory, strconv.Itoa(len(replacements))+".go")
		if err := os.WriteFile(replacements[path], text, 0o600); err != nil {
			return executable, err
		}
	}
	overlayJSON, _ := json.Marshal(map[string]any{"Replace": replacements}) // Strings always marshal.
	if err := os.WriteFile(overlayPath, overlayJSON, 0o600); err != nil {
		return executable, err
	}
	return executable, p.source.Build(ctx, executable, "-overlay", overlayPath)
}

func (p *goSubject) checkBooks(ctx context.Context, executable string, env ...string) Verdict {
	ctx, cancel := context.WithTimeout(ctx, p.timeout)
	defer cancel()
	// The concurrent checks already use every core.
	client := &subprocess.Client{Executable: executable, Env: append(env, "GOMAXPROCS=1")}
	defer client.Close()
	verdict, err := client.Call(ctx, mutantMethod, mutantRequest{p.bookPaths})
	if err != nil {
		return BuildFailed
	}
	return verdict
}
