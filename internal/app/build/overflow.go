package build

import (
	"slices"
	"sync"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/parallel"
	"rulebook/internal/typeset"
)

// CheckOverflow lays out the documents with a page limit (screens, cards, back covers and pages attributes), and
// returns
// the errors.
func (b Builder) CheckOverflow(book *Book) (diagnostics diag.List) {
	defer recoverAsDiagnostic(&diagnostics, book.Plan.Pos)
	bounded := slices.DeleteFunc(slices.Clone(book.Doc.Documents), func(d *doc.Document) bool {
		_, _, backCover := d.SplitMatter()
		return book.Doc.GetPrint(d).Panels == 0 && d.Layout != doc.LayoutCards && len(backCover) == 0 &&
			!hasPagesAttribute(d)
	})
	if len(bounded) == 0 {
		return nil
	}
	getTypesetter := sync.OnceValues(func() (*typeset.Typesetter, diag.List) { return typeset.New(book.Doc) })
	found := make([]diag.List, len(bounded))
	parallel.For(len(bounded), func(i int) {
		if b.context().Err() != nil {
			return
		}
		found[i] = b.Cache.GetOrCompute(newOverflowKey(book.Doc, bounded[i]), func() diag.List {
			typesetter, loadDiagnostics := getTypesetter()
			if loadDiagnostics.HasErrors() {
				return loadDiagnostics
			}
			return typesetter.CheckOverflow(bounded[i])
		})
	})
	return filterErrors(slices.Concat(found...)).Sorted()
}

func hasPagesAttribute(document *doc.Document) bool {
	for _, chapter := range document.Chapters {
		for block := range doc.Blocks(chapter.Blocks) {
			if _, ok := doc.GetAttrs(block).Setting("pages"); ok {
				return true
			}
		}
	}
	return false
}
