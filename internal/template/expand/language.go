package expand

import (
	"slices"
	"text/template/parse"

	"rulebook/internal/diag"
	"rulebook/internal/template/funcs"
)

// warnIfEnglishOnly warns once at each call that would print English in another language's book.
func (r *evaluator) warnIfEnglishOnly(n parse.Node, f *funcs.Func) {
	if r.lib.Locale.IsEnglish() || !f.IsEnglishOnly {
		return
	}
	pos := r.file.Pos(findStartOffset(n))
	if !slices.ContainsFunc(r.diagnostics, func(existing diag.Diagnostic) bool { return existing.Pos == pos }) {
		r.diagnostics.Warnf(pos,
			"%s knows only English, and this book's lang is %q; print the digits, or spell the number in a rule",
			f.Name(), r.lib.Locale.Lang)
	}
}
