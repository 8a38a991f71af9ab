package jsrules

import (
	_ "embed" // for the scripts
	"slices"
	"strings"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
)

var (
	// stubbedGlobals are the globals that a Foundry system extends or registers with while it loads.
	stubbedGlobals = []string{
		"ActiveEffect", "ActiveEffectConfig", "Actor", "ActorDirectory", "ActorSheet", "Actors", "Adventure",
		"AmbientLight", "Application", "CONFIG", "CONST", "Card", "Cards", "ChatLog", "ChatMessage", "Collection",
		"Color", "Combat", "CombatTracker", "Combatant", "Compendium", "CompendiumCollection", "ContextMenu",
		"DetectionMode", "Dialog", "DiceTerm", "Die", "DocumentSheet", "DocumentSheetConfig", "DragDrop", "Drawing",
		"FateDie", "Folder", "FormApplication", "Handlebars", "Hooks", "Hotbar", "Item", "ItemDirectory", "ItemSheet",
		"Items", "JournalEntry", "JournalEntryPage", "JournalPageSheet", "JournalSheet", "JournalTextPageSheet",
		"Macro", "MeasuredTemplate", "MeasuredTemplateDocument", "Note", "NumericTerm", "OperatorTerm", "PIXI",
		"PoolTerm", "Roll", "RollTable", "RollTerm", "Ruler", "Scene", "SidebarTab", "TableResult", "TextEditor",
		"Tile", "Token", "TokenConfig", "TokenDocument", "TokenHUD", "User", "foundry",
	}
	// worldStateGlobals differ between Foundry worlds, so they have no stubs: a rule that branched on one would return
	// an arbitrary result.
	worldStateGlobals = []string{"canvas", "fromUuid", "fromUuidSync", "game", "ui"}
	// foundryMethods are common methods that Foundry adds to arrays, numbers and strings, and that are not implemented.
	foundryMethods = []string{
		"between", "ordinalString", "partition", "signedString", "slugify", "toNearest",
	}
)

var (
	//go:embed foundry.js
	foundrySource string
	//go:embed utils.js
	utilsSource string
	//go:embed data_models.js
	dataModelsSource string

	foundryScript = sync.OnceValue(func() *goja.Program {
		return goja.MustCompile("foundry.js", foundrySource, true)
	})
	dataModelsScript = sync.OnceValue(func() *goja.Program {
		return goja.MustCompile("data_models.js", dataModelsSource, true)
	})
	utilsScript = sync.OnceValue(func() *goja.Program { return goja.MustCompile("utils.js", utilsSource, true) })
)

// A stubInfo explains why a stub has no value.
type stubInfo struct {
	name, reason string
	// loadError replaces name and reason if the stub represents a value that failed to load.
	loadError *ruleError
}

func (e *engine) isStub(object *goja.Object) bool {
	_, found := e.stubs[object]
	return found
}

// installFoundryGlobals installs the stubs and the implemented parts of Foundry's API.
func (e *engine) installFoundryGlobals() {
	b := e.bundle
	host := map[string]any{
		"rejectStubUse": e.rejectStubUse, "isStub": e.isStub, "registerStub": e.registerStub,
		"isTested":  func(name string) bool { return b.testedGlobals[name] },
		"stubNames": append([]string{}, b.stubNames...),
		"loadUtils": func() goja.Value { return e.runScript(utilsScript()) },
		"loadDataModels": func(utils goja.Value) goja.Value {
			e.hasReadStub = true // A module with data models expects the rest of Foundry too.
			return e.runScript(dataModelsScript(), utils)
		},
		"hasLabels": b.labels != nil,
		"getLabel": func(key string) any {
			if text, found := b.labels.texts[key]; found {
				return text
			}
			return nil
		},
		"hasSettings": len(b.settings) > 0, "collectsSettings": b.collectsSettings,
		"getBookSetting": e.findBookSetting, "getHookDefault": e.findHookDefault,
		"checkSettingSpelling": e.checkSettingSpelling,
	}
	e.foundryHelpers = e.runScript(foundryScript(), e.vm.ToValue(host)).ToObject(e.vm)
	if b.defersErrors {
		e.addDeferralGlobals()
	}
}

// runScript calls the function that script evaluates to.
func (e *engine) runScript(script *goja.Program, args ...goja.Value) goja.Value {
	function, _ := goja.AssertFunction(must(e.vm.RunProgram(script)))
	return must(function(goja.Undefined(), args...))
}

// callFoundryHelper calls one of the functions that foundry.js returns.
func (e *engine) callFoundryHelper(name string, args ...goja.Value) goja.Value {
	helper, _ := goja.AssertFunction(e.foundryHelpers.Get(name))
	return must(helper(goja.Undefined(), args...))
}

func (e *engine) registerStub(stub *goja.Object, name string, parent *goja.Object) {
	info, hasParent := e.stubs[parent]
	if !hasParent {
		info.reason = getUnavailableHint(name)
	}
	info.name, e.hasReadStub = name, e.hasReadStub || hasParent || strings.HasPrefix(name, "foundry.documents.")
	e.stubs[stub] = info
}

// getUnavailableHint says how to supply the part of Foundry called name.
func getUnavailableHint(name string) string {
	if strings.HasPrefix(name, "game.settings.get(") {
		return "Foundry VTT is not running and no default is registered, so give the setting under [settings] in " +
			"book.toml"
	}
	return "Foundry VTT is not running while a book is built, so pass the rule what it needs as an argument"
}

func (e *engine) newStub(info stubInfo) *goja.Object {
	stub := e.callFoundryHelper("createStub", e.vm.ToValue(info.name)).ToObject(e.vm)
	e.stubs[stub] = info
	return stub
}

func (e *engine) tryCall(function goja.Value) (any, error) {
	return e.try(func() (any, error) {
		call, _ := goja.AssertFunction(function)
		return call(goja.Undefined())
	})
}

// addDeferralGlobals installs the functions that are called by the code of deferErrors and by absent modules.
func (e *engine) addDeferralGlobals() {
	for name, function := range map[string]func(goja.FunctionCall) goja.Value{
		tryGlobalName: func(call goja.FunctionCall) goja.Value {
			value, err := e.tryCall(call.Argument(0))
			if err == nil {
				return value.(goja.Value)
			}
			errorStub := e.newStub(stubInfo{loadError: e.convertError(err)})
			e.invalidateTargets(e.bundle.deferral.wrapped[call.Argument(1).ToInteger()], call.Argument(2), errorStub)
			return errorStub
		},
		assertKnownGlobalName: func(call goja.FunctionCall) goja.Value {
			if object, ok := call.Argument(0).(*goja.Object); ok && e.isStub(object) {
				e.rejectStubUse(object)
			}
			return call.Argument(0)
		},
		absentGlobalName: func(call goja.FunctionCall) goja.Value {
			name, reason, _ := strings.Cut(call.Argument(0).String(), "\n")
			return e.newStub(stubInfo{name: name, reason: reason})
		},
	} {
		_ = e.vm.Set(name, function) // The module has not run yet.
	}
}

// invalidateTargets replaces everything that failedCode may modify with errorStub.
func (e *engine) invalidateTargets(failedCode ast.Node, this goja.Value, errorStub *goja.Object) {
	vm, deferral := e.vm, e.bundle.deferral
	globals := vm.GlobalObject().Keys()
	isGlobal := func(name string) bool { return slices.Contains(globals, name) }
	for _, target := range deferral.findMutationTargets(failedCode, isGlobal) {
		var root goja.Value = vm.GlobalObject()
		if deferral.isVariable(target.path[0]) {
			root = vm.Get(variablesGlobalName)
		} else if target.path[0] == "this" {
			root = vm.ToValue(map[string]any{"this": this})
		}
		// A path that cannot be read has no value to invalidate.
		_, _ = e.try(func() (any, error) {
			return e.callFoundryHelper("invalidate", root, vm.ToValue(target.path), vm.ToValue(target.isAssigned),
				errorStub), nil
		})
	}
}
