package jsrules

import (
	_ "embed" // for the prelude
	"strings"
	"sync"
	"time"

	"github.com/dop251/goja"
)

var (
	hostGlobals = []string{
		"Buffer", "Bun", "Deno", "HTMLElement", "Intl", "TextDecoder", "TextEncoder", "URL", "WebSocket",
		"XMLHttpRequest", "crypto", "customElements", "document", "fetch", "localStorage", "navigator",
		"performance", "process", "require", "setInterval", "setTimeout", "window",
	}
)

//go:embed prelude.js
var preludeSource string

var preludeScript = sync.OnceValue(func() *goja.Program { return goja.MustCompile("prelude.js", preludeSource, true) })

// builtIns holds references that are captured before the module can replace them.
type builtIns struct {
	objectPrototype            *goja.Object
	isMap, isReiterable        goja.Callable
	mapHas, mapGet, mapEntries goja.Callable
	sourceText                 goja.Callable
	newWriteDetector           goja.Callable
}

// prepareGlobals installs the globals that the module needs.
func (e *engine) prepareGlobals() {
	vm := e.vm
	vm.SetRandSource(func() float64 {
		e.rejectCall("Math.random would give a different book on every build; pass the roll as an argument")
		return 0
	})
	vm.SetTimeSource(func() time.Time {
		e.rejectCall("reading the clock would give a different book on every build; pass the date as an argument")
		return time.Time{}
	})
	e.installNodeMath()
	helpers := e.runScript(preludeScript(), vm.ToValue(e.rejectCall)).ToObject(vm)
	helper := func(name string) goja.Callable {
		call, _ := goja.AssertFunction(helpers.Get(name))
		return call
	}
	e.builtIn = builtIns{
		objectPrototype: vm.NewObject().Prototype(),
		isMap:           helper("isMap"), isReiterable: helper("isReiterable"),
		mapHas: helper("mapHas"), mapGet: helper("mapGet"), mapEntries: helper("mapEntries"),
		sourceText: helper("sourceText"), newWriteDetector: helper("newWriteDetector"),
	}
	e.installFoundryGlobals()
}

func callPredicate(test goja.Callable, object *goja.Object) bool {
	return must(test(goja.Undefined(), object)).ToBoolean()
}

// hasCustomToString reports whether object overrides Object.prototype.toString.
func (e *engine) hasCustomToString(object *goja.Object) bool {
	method := object.Get("toString")
	return method != nil && !method.SameAs(e.builtIn.objectPrototype.Get("toString"))
}

// isClass inspects the source text of function, which is the only way to distinguish a class.
func (e *engine) isClass(function *goja.Object) bool {
	return strings.HasPrefix(must(e.builtIn.sourceText(function)).String(), "class ")
}
