package rule

import (
	"rulebook/internal/diag"
	"rulebook/internal/source"
	"rulebook/internal/template/watchdog"
)

// FileReference is a file's path, and where book.toml names it.
type FileReference struct {
	Path string
	Pos  diag.Pos
}

// Module identifies a JavaScript or TypeScript rules module.
type Module struct {
	FileReference
	// Setup is a module that runs first, and Labels is a language file. The Path of either may be empty.
	Setup, Labels FileReference
	// Settings are the values of game.settings.get, by "namespace.key".
	Settings map[string]any
	// Limits replace the default limits on each call, unless they are zero.
	Limits watchdog.Limits
}

// Loader loads a module's rules. The set is nil when the diagnostics hold an error.
type Loader func(root *source.Root, module Module) (*Set, diag.List)

// LoadModule is nil until the program imports rulebook/javascript, so that a
// Go game does not compile the JavaScript engine.
var LoadModule Loader

// Namespace is a Record whose functions may have members of their own, as a class has static methods.
type Namespace interface {
	// Statics returns nil unless the field is a function.
	Statics(name string) Record
}
