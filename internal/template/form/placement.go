package form

import (
	"cmp"
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
)

// countPlacements counts each field's occurrences in positions where it can be filled in, and adds doc.ClassForm to
// each table whose body has a field.
func countPlacements(document *doc.Document) map[*doc.Field]int {
	placementCounts := map[*doc.Field]int{}
	var count func(inlines []doc.Inline) bool
	count = func(inlines []doc.Inline) (found bool) {
		for _, inline := range inlines {
			switch n := inline.(type) {
			case *doc.Field:
				placementCounts[n]++
				found = true
			case *doc.Styled:
				found = count(n.Inlines) || found
			case *doc.Span:
				found = count(n.Inlines) || found
			}
		}
		return found
	}
	for _, chapter := range document.Chapters {
		var plotted *doc.Table
		for block := range chapter.AllBlocks() {
			switch b := block.(type) {
			case *doc.Paragraph:
				count(b.Inlines)
			case *doc.Plot:
				plotted = b.Table
			case *doc.Table:
				for _, row := range b.Body {
					for _, cell := range row.Cells {
						if b != plotted && count(cell.Inlines) {
							b.AddClass(doc.ClassForm)
						}
					}
				}
			}
		}
	}
	return placementCounts
}

// assignLabels sets each field's accessible label. An unnamed field gets its row and column headers, or else the
// preceding words.
func assignLabels(document *doc.Document) {
	for _, chapter := range document.Chapters {
		for block := range chapter.AllBlocks() {
			switch b := block.(type) {
			case *doc.Paragraph:
				assignInlineLabels(b.Inlines, "")
			case *doc.Table:
				assignCellLabels(b)
			}
		}
	}
}

func assignCellLabels(table *doc.Table) {
	headers := make([]string, len(table.Columns))
	for _, row := range table.Head {
		for _, cell := range row.Cells {
			headers[cell.Column] = doc.Plain(cell.Inlines)
		}
	}
	for _, row := range table.Body {
		for _, cell := range row.Cells {
			first := doc.Plain(row.Cells[0].Inlines)
			if field := row.Cells[0].Field(); field != nil {
				first = field.Name
			}
			assignInlineLabels(cell.Inlines, strings.Trim(first+", "+headers[cell.Column], ", "))
		}
	}
}

func assignInlineLabels(run []doc.Inline, cellLabel string) {
	const maxWords = 6
	before := ""
	for inline := range doc.Inlines(run) {
		switch n := inline.(type) {
		case *doc.Text:
			before += n.Value
		case *doc.LineBreak:
			before += " "
		case *doc.Field:
			words := strings.Fields(before)
			before = strings.Trim(strings.Join(words[max(len(words)-maxWords, 0):], " "), ".,:;= ")
			if n.Label, before = cmp.Or(n.Name, cellLabel, before), ""; n.Label == "" {
				n.Label = GetDisplayName(n)
			}
		}
	}
}

// CheckRedacted recomputes document's labels after its secrets were removed, and reports each remaining field that
// depends on a secret one.
func CheckRedacted(document *doc.Document) (diagnostics diag.List) {
	if !document.HasFields {
		return nil
	}
	assignLabels(document)
	placementCounts := countPlacements(document)
	var isSecret func(*doc.Field) bool
	cached := map[*doc.Field]bool{}
	isSecret = func(field *doc.Field) bool {
		if _, done := cached[field]; !done {
			cached[field] = placementCounts[field] == 0 &&
				(field.Name != "" || slices.ContainsFunc(field.Dependencies(), isSecret))
		}
		return cached[field]
	}
	for _, field := range document.Sheet() {
		if placementCounts[field] > 0 && slices.ContainsFunc(field.Dependencies(), isSecret) {
			diagnostics.Errorf(field.Pos,
				"this field is computed from a secret field, which its lookup table would reveal; "+
					"make both secret, or neither")
		}
	}
	return diagnostics
}
