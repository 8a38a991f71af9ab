package build

import (
	"path"
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/locale"
	"rulebook/internal/source"
	"rulebook/internal/template/funcs"
)

// splitRecords moves the text after each {{ chapter }} into its own chapterBuild. Its path is in the file's directory,
// so that relative links and images resolve the same way.
func (r *chapterBuild) splitRecords() {
	original := r.expanded
	if original == nil {
		return
	}
	last, from := r, 0
	for i, span := range original.Spans {
		if !span.Printed {
			continue
		}
		address, isMark := funcs.ParseChapterMarker(original.GetSpanText(i))
		if !isMark {
			continue
		}
		last.expanded, from = original.Slice(from, i), i+1
		last = new(*r)
		last.diagnostics, last.records = nil, nil
		last.planned.Path = strings.TrimSuffix(r.planned.Path, path.Ext(r.planned.Path)) + "-" + address + ".md"
		last.planned.NamedAt = original.Pos(span.Start)
		r.records = append(r.records, last)
	}
	if last != r {
		last.expanded = original.Slice(from, len(original.Spans))
	}
}

// parseWithRecords parses the file's own chapter and those of its records.
func (r *chapterBuild) parseWithRecords(l locale.Locale) {
	r.splitRecords()
	r.parse(l)
	for _, record := range r.records {
		if record.parse(l); r.chapter == nil {
			record.chapter = nil // The records of a draft are drafts too.
		} else if record.chapter != nil {
			record.chapter.Pos = record.planned.NamedAt
			record.chapter.AddClass(slices.DeleteFunc(slices.Clone(r.chapter.Classes),
				func(class string) bool { return class == "part" })...)
		}
	}
	if len(r.records) > 0 && r.chapter != nil && len(r.chapter.Blocks) == 0 {
		r.chapter = nil
	}
}

// insertRecordChapters inserts each file's records after it, and rejects duplicate paths.
func insertRecordChapters(chapterBuilds []*chapterBuild) (all []*chapterBuild) {
	type address struct {
		document *doc.Document
		path     string
	}
	usedPaths := map[address]bool{}
	for _, r := range chapterBuilds {
		usedPaths[address{r.document, source.FoldName(r.planned.Path)}] = true
	}
	for _, r := range chapterBuilds {
		all = append(append(all, r), r.records...)
		for _, record := range r.records {
			key := address{r.document, source.FoldName(record.planned.Path)}
			if usedPaths[key] {
				record.diagnostics.Add(diag.Errorf(record.planned.NamedAt,
					"two chapters would be %s; give chapter a name that differs for each record", record.planned.Path))
			}
			usedPaths[key] = true
		}
	}
	return all
}
