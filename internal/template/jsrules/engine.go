package jsrules

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"rulebook/internal/template/watchdog"
)

// maxCallDepth is below a browser's, as goja takes quadratic time to unwind
// calls that pass through built-ins.
const maxCallDepth = 2000

// defaultLimits apply to each call, and to the module's top level.
var defaultLimits = watchdog.Limits{Timeout: 3 * time.Second, MaxMemory: 256 << 20}

// An engine is one running copy of a bundle. It serves one goroutine at a time.
type engine struct {
	vm       *goja.Runtime
	bundle   *bundle
	watchdog *watchdog.Watchdog
	// fatalError is set when a call exceeds the default limits. Every later call fails with it immediately, so that an
	// infinite loop times out only once.
	fatalError *ruleError
	// rejection is the first forbidden operation of the current call. It is stored separately from the exception, which
	// a rule could catch.
	rejection *ruleError

	// coercionError is the first conversion of a blankSentinel to a number.
	coercionError *ruleError
	// callCount is the number of calls of rules so far.
	callCount int

	// hasReadStub is set once the module has read a property of a stub.
	hasReadStub bool

	// foundryHelpers is the result of foundry.js.
	foundryHelpers *goja.Object

	builtIn     builtIns
	stubs       map[*goja.Object]stubInfo
	snapshots   map[*goja.Object]snapshot
	origins     listOrigins
	sharedLists []*sharedList
	// requiredParameters caches findRequiredParameters by the source text of the function.
	requiredParameters map[string][]string
}

func newEngine(b *bundle) *engine {
	vm := goja.New()
	vm.SetMaxCallStackSize(maxCallDepth)
	// Otherwise eval would read the file that a sourceMappingURL comment names.
	vm.SetParserOptions(parser.WithDisableSourceMaps)
	return &engine{
		vm: vm, bundle: b, watchdog: watchdog.New(b.limits, func(cause error) { vm.Interrupt(cause) }),
		stubs: map[*goja.Object]stubInfo{}, snapshots: map[*goja.Object]snapshot{},
		requiredParameters: map[string][]string{},
		origins:            listOrigins{objects: map[listKey]*goja.Object{}},
	}
}

// runGuarded calls work, which may run JavaScript, within the engine's limits. Any error is a *ruleError.
func runGuarded[T any](e *engine, work func() (T, error)) (T, error) {
	var zero, result T
	var err error
	violation := e.watchdog.Call(func() {
		_, err = e.try(func() (_ any, err error) {
			result, err = work()
			return nil, err
		})
	})
	if violation != nil {
		limitError := &ruleError{message: violation.Error(), cause: violation}
		if e.watchdog.IsAbandoned() {
			return zero, limitError
		}
		if f, ok := errors.AsType[*ruleError](err); ok {
			limitError.pos = f.pos
		}
		// A caller that sets other limits expects some calls to exceed them.
		if e.vm.ClearInterrupt(); e.watchdog.Limits() == e.bundle.limits {
			e.fatalError = limitError
		}
		return zero, limitError
	}
	if err != nil {
		return zero, err
	}
	return result, nil
}

// try calls work, and converts any error, exception or panic to a *ruleError.
func (e *engine) try(work func() (any, error)) (value any, err error) {
	if e.fatalError != nil {
		return nil, e.fatalError
	}
	outer := e.rejection
	e.rejection = nil
	defer func() {
		// Interrupts and overflows cannot be caught in JavaScript, and so panic.
		if thrown := recover(); thrown != nil {
			var isError bool
			if err, isError = thrown.(error); !isError {
				err = fmt.Errorf("the JavaScript engine failed: %v", thrown)
			}
		}
		if e.rejection != nil {
			err = e.rejection
		}
		e.rejection = outer
		if err != nil {
			value, err = nil, e.convertError(err)
		}
	}()
	if thrown := e.vm.Try(func() { value, err = work() }); thrown != nil {
		return nil, thrown
	}
	return value, err
}

// rejectCall fails the current call with message, at the author's line. It does not return.
func (e *engine) rejectCall(message string) {
	if e.rejection == nil {
		e.rejection = e.newErrorAtStack(e.vm.CaptureCallStack(0, nil), message)
	}
	panic(e.vm.NewTypeError("%s", message))
}

// rejectStubUse is rejectCall for a use of stub.
func (e *engine) rejectStubUse(stub *goja.Object) {
	info := e.stubs[stub]
	if e.rejection == nil {
		e.rejection = cmp.Or(info.loadError,
			e.newErrorAtStack(e.vm.CaptureCallStack(0, nil), info.name+" has no value here; "+info.reason))
		e.rejection.needsHost = true
	}
	e.rejectCall(e.rejection.message)
}

// must returns value, or panics with err, which goja rethrows in JavaScript.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
