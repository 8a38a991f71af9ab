// Package jsrules runs a game's rules from a JavaScript or TypeScript module. esbuild bundles the module with its
// imports, and goja runs the bundle with no access to files, the network, the clock or random numbers.
package jsrules

import (
	"errors"
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"rulebook/internal/diag"
	"rulebook/internal/source"
	"rulebook/internal/template/rule"
	"rulebook/internal/template/watchdog"
)

// Load is a rule.Loader. Each export of the module is a rule.
func Load(root *source.Root, module rule.Module) (*rule.Set, diag.List) {
	b, diagnostics := newBundle(root, module)
	if b == nil {
		return nil, diagnostics
	}
	set, err := b.runWithDetectedStubs()
	set, loadDiagnostics := b.reportResult(set, err)
	return set, append(diagnostics, loadDiagnostics...)
}

// runWithDetectedStubs loads the module with as few stubs as possible. If the top level fails on a missing Foundry
// global, it retries with a stub for that global, so typeof still gives "undefined" for the others. A module that needs
// Foundry is recompiled with deferred errors.
func (b *bundle) runWithDetectedStubs() (*rule.Set, error) {
	for !b.defersErrors {
		var lastEngine *engine
		set, err := b.run(func(e *engine) { lastEngine = e })
		f, failed := errors.AsType[*ruleError](err)
		switch {
		case errors.Is(err, watchdog.ErrLimitExceeded):
			return nil, err
		case failed && slices.Contains(stubbedGlobals, f.missingGlobal) &&
			!slices.Contains(b.stubNames, f.missingGlobal):
			b.stubNames = append(b.stubNames, f.missingGlobal)
		case failed && f.needsHost || lastEngine != nil && lastEngine.hasReadStub || len(b.stubNames) > 0:
			b.defersErrors, b.program = true, nil
		default:
			return set, err
		}
	}
	for _, name := range stubbedGlobals {
		if !b.testedGlobals[name] && !slices.Contains(b.stubNames, name) {
			b.stubNames = append(b.stubNames, name)
		}
	}
	return b.run(nil)
}

// run loads the rules in a new engine. prepare, if not nil, is called with the engine first.
func (b *bundle) run(prepare func(*engine)) (*rule.Set, error) {
	if b.program == nil {
		if err := b.compile(func(*ast.Program) {}); err != nil {
			return nil, err
		}
	}
	e := newEngine(b)
	if prepare != nil {
		prepare(e)
	}
	return runGuarded(e, e.load)
}

// reportResult converts the result of run to a rule set and diagnostics.
func (b *bundle) reportResult(set *rule.Set, err error) (*rule.Set, diag.List) {
	if f, ok := errors.AsType[*ruleError](err); ok {
		err = diag.Errorf(f.getPosOr(b.getEntryPos()), "%s", f.message)
	} else if err == nil && len(set.Values) == 0 {
		err = errors.New(`this module exports no rules; write "export" before each function and constant that the ` +
			`book uses`)
	}
	if err != nil {
		return nil, diag.List{diag.From(b.getEntryPos(), err)}
	}
	if _, exists := set.Values[localizeName]; !exists && b.labels != nil {
		set.Values[localizeName] = rule.Func(b.labels.localize)
	}
	return set, nil
}

func (e *engine) load() (*rule.Set, error) {
	e.prepareGlobals()
	if _, err := e.vm.RunProgram(e.bundle.program); err != nil {
		return nil, err
	}
	e.callFoundryHelper("finishLoading")

	set := &rule.Set{
		Values: map[string]any{}, Statics: map[string]rule.Record{}, Definitions: map[string]diag.Pos{}, IsSerial: true,
		Watchdog: e.watchdog,
	}
	exports, ok := e.vm.Get(exportsName).(*goja.Object)
	if !ok {
		return set, nil
	}
	if defaultValue, ok := exports.Get("default").(*goja.Object); ok && !e.isStub(defaultValue) {
		e.addDefaultExport(set, exports, defaultValue)
	}
	e.addRules(set, exports)
	return set, nil
}

// addDefaultExport adds a default export: a function or class under its own name, and
// an object's fields, as for module.exports.
func (e *engine) addDefaultExport(set *rule.Set, exports, defaultValue *goja.Object) {
	if defaultValue.ClassName() == "Object" {
		e.addRules(set, defaultValue)
	} else if _, callable := goja.AssertFunction(defaultValue); callable {
		if name, ok := defaultValue.Get("name").(goja.String); ok && name.Length() > 0 {
			e.addRule(set, name.String(), exports, "default")
		}
	}
}

func (e *engine) addRules(set *rule.Set, owner *goja.Object) {
	for _, name := range owner.Keys() {
		e.addRule(set, name, owner, name)
	}
}

func (e *engine) addRule(set *rule.Set, name string, owner *goja.Object, key string) {
	if name == "default" {
		return
	}
	at := e.bundle.getDefinitionPos(name)
	value, err := e.try(func() (any, error) {
		export, s := owner.Get(key), valueDescription{name: name, pos: at}
		if members := e.newStaticsRecord(export, s); members != nil {
			set.Statics[name] = members
		}
		return e.convertFromJS(export, owner, s)
	})
	if err != nil {
		// An export that cannot be converted, such as Infinity, is an error only if the book uses it.
		value = rule.Func(func([]any) (any, error) { return nil, err })
	}
	set.Values[name], set.Definitions[name] = value, at
}
