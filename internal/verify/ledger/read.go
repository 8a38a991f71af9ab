package ledger

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/source"
	"rulebook/internal/template/tabulate"
	"rulebook/internal/verify/figure"
)

// A ReadFunc returns the named file of a golden directory. The file and the error are both nil if it does not exist.
type ReadFunc func(name string) (*source.File, error)

// NewDirectoryReader returns a ReadFunc for a directory under root. Its reads bypass root's snapshot,
// because a golden is not a source of the book.
func NewDirectoryReader(root source.Root, directory string) ReadFunc {
	root.Snapshot = nil
	return func(name string) (*source.File, error) {
		path := filepath.Join(directory, name)
		if _, err := root.Resolve(path); errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		}
		file, diagnostics := root.ReadGolden(path, diag.Start(filepath.ToSlash(path)))
		if file == nil {
			return nil, diagnostics[0]
		}
		return file, nil
	}
}

// Load reads the goldens of the named document. The result is nil if the document has no ledger.
func Load(read ReadFunc, documentName string) (*Golden, error) {
	golden, err := LoadFigures(read, documentName)
	if golden == nil {
		return nil, err
	}
	if golden.Markdown, err = read(documentName + MarkdownSuffix); err != nil {
		return nil, err
	}
	if golden.TablesFile, err = read(documentName + TablesSuffix); err == nil && golden.TablesFile != nil {
		err = golden.decode(golden.TablesFile, 0, (*decoder).decodeRecord)
	}
	if err != nil {
		return nil, err
	}
	if golden.requiresTables && golden.TablesFile == nil {
		return nil,
			diag.Errorf(diag.Start(golden.FiguresFile.Name), "%s%s, which has the rest of this ledger, is missing",
				documentName, TablesSuffix)
	}
	return golden, nil
}

// LoadFigures is Load for the .figures file alone.
func LoadFigures(read ReadFunc, documentName string) (*Golden, error) {
	file, err := read(documentName + FiguresSuffix)
	if file == nil {
		return nil, err
	}
	header, _, _ := strings.Cut(file.Text, "\n")
	format, err := strconv.Atoi(strings.TrimPrefix(header, headerPrefix))
	golden, decodeRecord := &Golden{FiguresFile: file}, (*decoder).decodeRecord
	switch pos := diag.Start(file.Name); {
	case !IsLedger(file) || err != nil || format < 1:
		return nil, diag.Errorf(pos, `this is not a figure ledger: its first line should be "%s%d"`, headerPrefix,
			currentFormat)
	case format > currentFormat:
		return nil, diag.Errorf(pos, "this ledger has format %d, from a later rulebook; this one reads up to format %d",
			format, currentFormat)
	case format < currentFormat:
		golden.Converted, golden.omitsWords, decodeRecord = true, format == 1, (*decoder).convertRecord
	}
	if err := golden.decode(file, 1, decodeRecord); err != nil {
		return nil, err
	}
	return golden, nil
}

// IsLedger reports whether file starts with the header of any ledger format.
func IsLedger(file *source.File) bool { return strings.HasPrefix(file.Text, headerPrefix) }

type decoder struct {
	*Golden
	pos                   diag.Pos
	section, stampSection string
	// parent is the keyword of the record that a continuation line belongs to.
	parent string
}

// decode adds the records of file, after its first headerLines lines, to g.
func (g *Golden) decode(file *source.File, headerLines int32, decodeRecord func(*decoder, []string) bool) error {
	d := &decoder{Golden: g, pos: diag.Pos{File: file.Name, Col: 1}}
	for line := range strings.SplitSeq(file.Text, "\n") {
		if d.pos.Line++; d.pos.Line <= headerLines || line == "" || line[0] == '#' {
			continue
		}
		if !decodeRecord(d, strings.Split(line, "\t")) {
			return newCorruptError(d.pos)
		}
	}
	for _, table := range g.Tables {
		resultCount := 1
		for _, input := range table.Inputs {
			resultCount = min(resultCount*len(input.Values), tabulate.MaxRows+1)
		}
		if resultCount != len(table.Results) {
			return newCorruptError(table.Pos)
		}
	}
	return nil
}

func newCorruptError(pos diag.Pos) error {
	return diag.Errorf(pos, "this line of the ledger is corrupt, perhaps from a manual edit or a merge conflict")
}

// decodeRecord reports whether fields are a valid line of the current format.
func (d *decoder) decodeRecord(fields []string) (ok bool) {
	keyword, values := fields[0], fields[1:]
	if len(values) == 0 {
		return false
	}
	if keyword == "" {
		return d.decodeContinuation(values)
	}
	switch {
	case keyword == sentenceKeyword && d.parent == explainsKeyword:
		d.Tables[len(d.Tables)-1].Wording = values[0]
		return true
	case keyword == sectionKeyword:
		d.section, d.stampSection = values[0], values[len(values)-1]
	case keyword == unprintedKeyword:
		d.Unprinted = append(d.Unprinted, values[0])
	case keyword == includeKeyword && values[0] == TablesSuffix:
		d.requiresTables = true
	case keyword == fileKeyword:
		d.Files = append(d.Files, values[0])
	case keyword == nearbyKeyword:
		d.Probes = append(d.Probes, ProbeResults{Call: values[0]})
	case (keyword == explainsKeyword || keyword == sheetKeyword) && len(values)%2 == 1:
		table := &doc.RuleTable{Pos: d.pos, Rule: values[0]}
		if keyword == sheetKeyword {
			table.Field = &doc.Field{}
		}
		for input := range slices.Chunk(values[1:], 2) {
			table.Inputs = append(table.Inputs, doc.RuleInput{Name: input[0], Values: decodeRange(input[1])})
		}
		d.Tables = append(d.Tables, Table{RuleTable: table})
	case !d.decodeFigure(keyword, values):
		return false
	}
	d.parent = keyword
	return true
}

func (d *decoder) decodeContinuation(values []string) (ok bool) {
	switch d.parent {
	case explainsKeyword, sheetKeyword:
		table := d.Tables[len(d.Tables)-1]
		table.Results, ok = appendRuns(table.Results, values[1:]) // The first value is the row's label.
	case nearbyKeyword:
		var run []string
		run, ok = appendRuns(nil, values)
		probe := &d.Probes[len(d.Probes)-1]
		probe.Results = append(probe.Results, run)
	}
	return ok
}

// decodeFigure takes a row, column, call and value, and optionally the row and column that the stamp uses.
func (d *decoder) decodeFigure(origin string, values []string) bool {
	entry := figure.Entry{Origin: doc.Computed, Pos: d.pos}
	if origin == figure.OriginName(doc.Given) {
		entry.Origin = doc.Given
	}
	if origin != figure.OriginName(entry.Origin) || len(values) != 4 && len(values) != 6 {
		return false
	}
	entry.Location = figure.Location{Section: d.section, Row: values[0], Column: values[1]}
	entry.Call, entry.Value = values[2], values[3]
	entry.StampLocation = figure.Location{Section: d.stampSection, Row: values[0], Column: values[1]}
	if len(values) == 6 {
		entry.StampLocation.Row, entry.StampLocation.Column = values[4], values[5]
	}
	d.Figures = append(d.Figures, entry)
	return true
}
