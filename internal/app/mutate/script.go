package mutate

import (
	"context"

	"rulebook/internal/app/build"
	"rulebook/internal/diag"
	"rulebook/internal/source"
	"rulebook/internal/template/mutant"
	"rulebook/internal/template/rule"
)

// scriptSubject holds JavaScript or TypeScript rules, whose mutants run in this process.
type scriptSubject struct {
	*game
	module *mutant.Module
}

func openScriptRules(_ context.Context, g *game, _ build.Games) (ruleSubject, error) {
	if mutant.OpenModule == nil {
		_, diagnostics := build.Builder{}.LoadTemplates(g.plan) // It reports why the program cannot load them.
		return nil, LoadError{diagnostics}
	}
	module, diagnostics := mutant.OpenModule(g.plan.Root, g.plan.RulesModule())
	if module == nil {
		return nil, LoadError{diagnostics}
	}
	return scriptSubject{g, module}, nil
}

func (m scriptSubject) listMutants() []mutant.Mutant { return m.module.Mutants }

func (m scriptSubject) checkBooks(id int, reached func(int)) Verdict {
	load := func(*source.Root, rule.Module) (*rule.Set, diag.List) { return m.module.Load(id, reached) }
	return classifyMutant(build.Builder{LoadModule: load}, m.bookPaths)
}

func (m scriptSubject) findReached(context.Context) (map[int]bool, error) {
	reached := map[int]bool{} // The rules are called one at a time.
	if m.checkBooks(0, func(id int) { reached[id] = true }) != Survived {
		return nil, m.newBaselineError()
	}
	return reached, nil
}

func (m scriptSubject) runMutant(_ context.Context, id int) Verdict {
	return m.checkBooks(id, func(int) {})
}

func (scriptSubject) close() {}
