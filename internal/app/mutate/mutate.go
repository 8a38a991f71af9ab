// Package mutate applies small changes to a game's rules, one at a time, and counts those that check detects. It writes
// nothing in the project.
package mutate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"rulebook/internal/app/build"
	"rulebook/internal/diag"
	"rulebook/internal/parallel"
	"rulebook/internal/project"
	"rulebook/internal/template/mutant"
)

// Options configure Run.
type Options struct {
	Games build.Games
	// Only, if set, limits the run to mutants in these files, directories or lines, as in "wound.go", "rules/combat"
	// and "rules.mjs:12".
	Only []string
	// Progress, if set, is called at each step, from any goroutine.
	Progress func(step string)
}

// A ruleSubject is one game's rules, instrumented so that any of their mutants can be checked.
type ruleSubject interface {
	listMutants() []mutant.Mutant
	// findReached checks the unmodified rules, and returns the IDs of the mutants whose code was executed.
	findReached(ctx context.Context) (map[int]bool, error)
	runMutant(ctx context.Context, id int) Verdict
	close()
}

// A game is the books that share one set of rules.
type game struct {
	name      string
	plan      *project.Book
	bookPaths []string
}

// Run scores the rules of the books at paths. It must be called on the main goroutine.
func Run(ctx context.Context, paths []string, options Options) (scores []Score, err error) {
	games, err := groupBooksByGame(paths)
	if err != nil {
		return nil, err
	}
	if options.Progress == nil {
		options.Progress = func(string) {}
	}
	matchedLocations := map[string]bool{}
	for _, g := range games {
		score, err := g.computeScore(ctx, options, matchedLocations)
		if err != nil {
			return scores, err
		}
		if len(score.Results) > 0 || len(options.Only) == 0 {
			scores = append(scores, score)
		}
	}
	for _, location := range options.Only {
		if !matchedLocations[location] {
			return scores, fmt.Errorf("the rules have nothing to change in %s", location)
		}
	}
	return scores, nil
}

// LoadError holds the diagnostics of a book whose rules cannot be loaded.
type LoadError struct{ Diagnostics diag.List }

func (f LoadError) Error() string { return f.Diagnostics.String() }

func groupBooksByGame(paths []string) ([]*game, error) {
	games := map[string]*game{}
	for _, path := range paths {
		plan, diagnostics := project.Load(path)
		if plan == nil {
			return nil, LoadError{diagnostics}
		}
		name := cmp.Or(plan.Game.Name, filepath.ToSlash(plan.Module.Name))
		if name != "" {
			games[name] = cmp.Or(games[name], &game{name: name, plan: plan})
			games[name].bookPaths = append(games[name].bookPaths, path)
		}
	}
	if len(games) == 0 {
		return nil, errors.New(`there are no rules to change; name them in book.toml, as in rules = "rules.mjs"`)
	}
	return slices.SortedFunc(maps.Values(games), func(a, b *game) int { return strings.Compare(a.name, b.name) }), nil
}

func (g *game) computeScore(ctx context.Context, options Options, matchedLocations map[string]bool) (Score, error) {
	score, open := Score{Game: g.name}, openScriptRules
	if g.plan.Game.Name != "" {
		open = openGoRules
	}
	options.Progress("compiling " + g.name)
	s, err := open(ctx, g, options.Games)
	if err != nil {
		return score, err
	}
	defer s.close()
	for i, m := range s.listMutants() {
		locations := slices.DeleteFunc(slices.Clone(options.Only), func(location string) bool {
			return !isAtLocation(m.Pos, location)
		})
		for _, location := range locations {
			matchedLocations[location] = true
		}
		if len(locations) > 0 || len(options.Only) == 0 {
			score.Results = append(score.Results, MutantResult{Mutant: m, Verdict: NeverRun, id: i + 1})
		}
	}
	if len(score.Results) == 0 {
		return score, nil
	}
	reached, err := s.findReached(ctx)
	if err != nil {
		return score, err
	}
	var doneCount atomic.Int64
	parallel.For(len(score.Results), func(i int) {
		if result := &score.Results[i]; reached[result.id] && ctx.Err() == nil {
			result.Verdict = s.runMutant(ctx, result.id)
		}
		options.Progress(fmt.Sprintf("%s: tried %d of %d changes", g.name, doneCount.Add(1), len(score.Results)))
	})
	slices.SortStableFunc(score.Results, func(a, b MutantResult) int {
		return cmp.Or(strings.Compare(a.Pos.File, b.Pos.File), cmp.Compare(a.Pos.Line, b.Pos.Line),
			cmp.Compare(a.Pos.Col, b.Pos.Col))
	})
	return score, ctx.Err()
}

// isAtLocation reports whether pos is in location, an element of Options.Only.
func isAtLocation(pos diag.Pos, location string) bool {
	location = strings.TrimSuffix(location, ":"+strconv.Itoa(int(pos.Line)))
	file, _ := filepath.Abs(pos.File) // Abs fails only without a working directory.
	absoluteLocation, _ := filepath.Abs(location)
	fileWithSlash := filepath.ToSlash(file) + "/"
	return strings.HasPrefix(fileWithSlash, filepath.ToSlash(absoluteLocation)+"/") ||
		strings.HasSuffix(fileWithSlash, "/"+filepath.ToSlash(filepath.Clean(location))+"/")
}
