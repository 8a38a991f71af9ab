package rule

import "rulebook/internal/source"

// Declaration is a named function, method, class or value in a source file.
type Declaration struct {
	// Name is qualified by the enclosing declarations, as in "Actor.applyDamage".
	Name string
	// FormatCode returns the code in a canonical form, which comments and formatting do not affect.
	FormatCode func() string
}

// DeclarationLister parses a source file without running it.
type DeclarationLister func(file *source.File) ([]Declaration, error)

// ListJavaScriptDeclarations is nil until the program imports rulebook/javascript.
var ListJavaScriptDeclarations DeclarationLister
