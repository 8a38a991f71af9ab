package jsrules

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"rulebook/internal/diag"
)

// findBookSetting returns the JSON of the setting id in book.toml, or nil.
func (e *engine) findBookSetting(id string) any {
	if setting, found := e.bundle.settings[id]; found {
		return string(must(json.Marshal(setting)))
	}
	return nil
}

// checkSettingSpelling fails the current call if book.toml has a setting that the module never mentions and that
// resembles id. Otherwise a typo would silently select the default.
func (e *engine) checkSettingSpelling(id string) {
	for _, bookID := range slices.Sorted(maps.Keys(e.bundle.settings)) {
		namespace, key, _ := strings.Cut(bookID, ".")
		isMentioned := func(name string) bool { return strings.Contains(e.bundle.script, `"`+name+`"`) }
		if diag.Suggest(bookID, []string{id}) != "" && (!isMentioned(key) || !isMentioned(namespace)) {
			e.rejectCall(fmt.Sprintf("[settings] in book.toml has %q, but the rules read %q; correct the name, or "+
				"set both",
				bookID, id))
		}
	}
}

// findHookDefault returns the JSON of the default that a startup hook registers for the setting id, or nil.
func (e *engine) findHookDefault(id string) any {
	b := e.bundle
	if b.hookDefaults == nil && !b.collectsSettings && strings.Contains(b.script, "Hooks.on") {
		e.watchdog.Exempt(func() { b.hookDefaults = b.collectHookDefaults() })
	}
	if setting, found := b.hookDefaults[id]; found {
		return setting
	}
	return nil
}

// collectHookDefaults runs the module and its startup hooks in a separate engine, so that their other effects are
// discarded. It returns the JSON of each default that could be computed.
func (b bundle) collectHookDefaults() map[string]string {
	b.program, b.defersErrors, b.collectsSettings, b.stubNames = nil, true, true, stubbedGlobals
	defaults, collected := map[string]string{}, map[string]string{}
	if b.compile(func(*ast.Program) {}) != nil {
		return defaults
	}
	e := newEngine(&b)
	_, err := runGuarded(e, func() (any, error) {
		e.prepareGlobals()
		must(e.vm.RunProgram(b.program))
		e.vm.ForOf(e.callFoundryHelper("listStartupHooks"), func(hook goja.Value) bool {
			_, _ = e.tryCall(hook) // A hook that fails keeps the settings that it has registered.
			return true
		})
		e.vm.ForOf(e.callFoundryHelper("listSettings"), func(id goja.Value) bool {
			setting, _ := e.try(func() (any, error) {
				return e.callFoundryHelper("serializeSettingDefault", id).Export(), nil
			})
			if text, isKnown := setting.(string); isKnown {
				collected[id.String()] = text
			}
			return true
		})
		return nil, nil
	})
	if err != nil {
		return defaults
	}
	return collected
}

// wrapSettingRegistrations defers the errors in the statements of hook callbacks and in each registration, so that
// one that needs Foundry does not prevent the rest.
func (d *deferRewriter) wrapSettingRegistrations(program *ast.Program) {
	walkTree(reflect.ValueOf(program.Body), nil, func(node, _ any) any {
		call, isCall := node.(*ast.CallExpression)
		if !isCall {
			return node
		}
		path, _ := getPropertyPath(call.Callee)
		switch name := strings.Join(path[max(len(path)-2, 0):], "."); {
		case name == "settings.register" || name == "settings.registerMenu":
			return d.wrapValue(call)
		case (name == "Hooks.on" || name == "Hooks.once") && len(call.ArgumentList) == 2:
			if body := getFunctionBody(d.resolveFunction(call.ArgumentList[1])); body != nil {
				d.wrapStatements(body.List)
			}
		}
		return node
	})
}

// resolveFunction returns the top-level function that expression names, or else expression.
func (d *deferRewriter) resolveFunction(expression ast.Expression) ast.Node {
	if name, isName := expression.(*ast.Identifier); isName {
		return d.variables[name.Name.String()]
	}
	return expression
}

// getFunctionBody returns nil unless function is a function literal with a block.
func getFunctionBody(function ast.Node) (body *ast.BlockStatement) {
	switch f := function.(type) {
	case *ast.FunctionLiteral:
		body = f.Body
	case *ast.ArrowFunctionLiteral:
		body, _ = f.Body.(*ast.BlockStatement)
	}
	return body
}
