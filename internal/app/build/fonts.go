package build

import (
	"rulebook/internal/diag"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset"
	"rulebook/internal/write"
)

// withFontCheck wraps format so that it fails instead of publishing an invalid font.
func withFontCheck(format write.Func) write.Func {
	return func(book *design.Book, options write.Options) ([]write.File, diag.List) {
		if book.Look.PublishFonts {
			if _, diagnostics := typeset.LoadFonts(book); diagnostics.HasErrors() {
				return nil, diagnostics
			}
		}
		return format(book, options)
	}
}
