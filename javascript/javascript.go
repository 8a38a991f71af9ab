// Package javascript lets a book's rules be a JavaScript or TypeScript module.
// Import it for its effect:
//
//	import _ "rulebook/javascript"
//
// The rulebook command does. A Go game that leaves it out does not compile the
// bundler or the engine.
package javascript

import (
	"rulebook/internal/template/jsrules"
	"rulebook/internal/template/mutant"
	"rulebook/internal/template/rule"
)

func init() {
	rule.LoadModule, mutant.OpenModule = jsrules.Load, jsrules.Mutate
	rule.ListJavaScriptDeclarations = jsrules.ListDeclarations
}
