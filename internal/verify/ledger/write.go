package ledger

import (
	"fmt"
	"slices"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/verify/figure"
)

// maxInlineTableBytes is the size above which a table moves to the .tables file, where it does not bury a review.
const maxInlineTableBytes = 1200

const (
	figuresComment = "# Written by rulebook check --update. A figure's fields: origin, row, column, call, value.\n"
	tablesComment  = "# Written by rulebook check --update: large rule tables, and the book's calls at nearby inputs.\n"
)

// recordWriter puts a blank line before each record, because git reports changes to adjacent lines as a conflict.
type recordWriter struct{ strings.Builder }

func (w *recordWriter) writeRecord(fields ...string) {
	w.WriteByte('\n')
	w.writeLine(fields...)
}

func (w *recordWriter) writeLine(fields ...string) {
	for i, field := range fields {
		if i > 0 {
			w.WriteByte('\t')
		}
		w.WriteString(field)
	}
	w.WriteByte('\n')
}

// Encode returns the content of the .figures file, and that of the .tables file or "" if none is needed.
func (l Ledger) Encode() (figuresText, tablesText string) {
	var figures, tables recordWriter
	fmt.Fprintf(&figures, "%s%d\n%s", headerPrefix, currentFormat, figuresComment)
	figures.writeFigures(l.Figures)
	for _, call := range l.Unprinted {
		figures.writeRecord(unprintedKeyword, call)
	}
	for _, path := range l.Files {
		figures.writeRecord(fileKeyword, path)
	}
	for _, table := range l.Tables {
		var encoded recordWriter
		if encoded.writeTable(table); encoded.Len() <= maxInlineTableBytes {
			figures.WriteString(encoded.String())
		} else {
			tables.WriteString(encoded.String())
		}
	}
	if tables.Len() > 0 {
		figures.writeRecord(includeKeyword, TablesSuffix)
	}
	for _, probe := range l.Probes {
		tables.writeRecord(nearbyKeyword, probe.Call)
		for _, run := range probe.Results {
			tables.writeLine("", encodeRuns(run))
		}
	}
	if tables.Len() == 0 {
		return figures.String(), ""
	}
	return figures.String(), tablesComment + tables.String()
}

func (w *recordWriter) writeFigures(entries []figure.Entry) {
	var section, stampSection string
	for _, e := range entries {
		stamp := e.StampLocation
		if e.Section != section || stamp.Section != stampSection {
			section, stampSection = e.Section, stamp.Section
			w.writeRecord(slices.Concat([]string{sectionKeyword}, slices.Compact([]string{section, stampSection}))...)
		}
		fields := []string{figure.OriginName(e.Origin), e.Row, e.Column, e.Call, e.Value}
		if stamp.Row != e.Row || stamp.Column != e.Column {
			fields = append(fields, stamp.Row, stamp.Column)
		}
		w.writeRecord(fields...)
	}
}

// writeTable writes a row for each combination of all inputs but the last.
func (w *recordWriter) writeTable(table Table) {
	header, rowLength := []string{explainsKeyword, table.Rule}, 1
	if table.Field != nil {
		header[0] = sheetKeyword
	}
	for _, input := range table.Inputs {
		header, rowLength = append(header, input.Name, encodeRange(input.Values)), len(input.Values)
	}
	if w.writeRecord(header...); table.Wording != "" {
		w.writeLine(sentenceKeyword, table.Wording)
	}
	if len(table.SharedWith) > 0 {
		w.writeLine("# also " + strings.Join(table.SharedWith, " "))
	}
	for i := 0; i < len(table.Results); i += rowLength {
		w.writeRecord("", formatRowLabel(table.RuleTable, i), encodeRuns(table.Results[i:i+rowLength]))
	}
}

func formatRowLabel(table *doc.RuleTable, resultIndex int) string {
	inputs := table.InputsAt(resultIndex)
	return strings.Join(inputs[:max(len(inputs)-1, 0)], ", ")
}
