package data

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/source"
	"rulebook/internal/source/lazy"
)

// The dimensions of a worksheet.
const maxColumns, maxRows = 1 << 14, 1 << 20

// A worksheet is a tableSource. The offset of a cell is rowIndex*maxColumns + columnIndex.
type worksheet struct {
	*workbook
	name string
	rows []row
	// rowIndex and columnIndex locate the latest cell, from 0.
	rowIndex, columnIndex int
	hasRow                bool
	// cellError is the first invalid cell.
	cellError error
}

// Pos returns a position whose line is the cell's row, and whose column is the cell's column.
func (s *worksheet) Pos(offset int) diag.Pos {
	return diag.Pos{File: s.fileName, Line: int32(offset/maxColumns + 1), Col: int32(offset%maxColumns + 1)}
}

// readTable returns a record for each row below the header. Its diagnostics name the worksheet and the cell.
func (s *worksheet) readTable() ([]any, diag.List) {
	records, err := []any(nil), s.cellError
	if err == nil {
		records, err = readRows(s, s.rows, ',')
	}
	if err == nil {
		return records, nil
	}
	diagnostic := diag.From(s.Pos(0), err)
	letters := ""
	for column := diagnostic.Pos.Col; column > 0; column = (column - 1) / 26 {
		letters = string('A'+(column-1)%26) + letters
	}
	diagnostic.Message = fmt.Sprintf("worksheet %q, cell %s%d: %s", s.name, letters, diagnostic.Pos.Line,
		strings.ReplaceAll(diagnostic.Message, " on line ", " in row "))
	return records, diag.List{diagnostic}
}

// parseCellReference returns the indexes, from 0, of a reference such as B12.
func parseCellReference(reference string) (rowIndex, columnIndex int, err error) {
	digits := strings.TrimLeft(reference, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	column := 0
	for _, letter := range reference[:min(len(reference)-len(digits), 4)] {
		column = column*26 + int(letter-'A') + 1
	}
	number, _ := strconv.Atoi(digits)
	if number < 1 || number > maxRows || column < 1 || column > maxColumns {
		return 0, 0, fmt.Errorf("%.20q is not a cell reference", reference)
	}
	return number - 1, column - 1, nil
}

// xmlCell is a <c> element.
type xmlCell struct {
	Type    string    `xml:"t,attr"`
	Style   int       `xml:"s,attr"`
	Value   *string   `xml:"v"`
	Formula *struct{} `xml:"f"`
	Inline  richText  `xml:"is"`
}

func (s *worksheet) readElement(decoder *xml.Decoder, element xml.StartElement) (err error) {
	switch reference := getAttribute(element, "r"); element.Name.Local {
	case "row":
		if reference != "" {
			s.rowIndex, _, err = parseCellReference("A" + reference)
		} else if s.hasRow {
			s.rowIndex++
		}
		s.columnIndex, s.hasRow = -1, true
	case "c":
		if s.columnIndex++; reference != "" {
			s.rowIndex, s.columnIndex, err = parseCellReference(reference)
		}
		var content xmlCell
		if err == nil {
			err = decoder.DecodeElement(&content, &element)
		}
		if err == nil {
			err = s.addCell(content)
		}
	case "mergeCell":
		err = s.fillMergedCells(getAttribute(element, "ref"))
	}
	return err
}

// countCell enforces the limit on the values in the workbook.
func (s *worksheet) countCell() error {
	if s.cellCount++; s.cellCount > maxValues {
		return fmt.Errorf("worksheet %q takes it over the limit of %d values", s.name, maxValues)
	}
	return nil
}

func (s *worksheet) addCell(content xmlCell) error {
	c := cell{column: s.columnIndex, offset: s.rowIndex*maxColumns + s.columnIndex}
	if err := s.convertCell(&c, content); err != nil {
		s.cellError = cmp.Or(s.cellError, error(diag.From(s.Pos(c.offset), err)))
	}
	if c.text == "" {
		return nil
	}
	previousIndex := -1
	if len(s.rows) > 0 {
		previousIndex = getRowIndex(s.rows[len(s.rows)-1])
	}
	if previousIndex != s.rowIndex {
		s.rows = append(s.rows, row{followsEmptyRow: s.rowIndex > previousIndex+1})
	}
	last := &s.rows[len(s.rows)-1]
	last.cells = append(last.cells, c)
	return s.countCell()
}

func getRowIndex(r row) int { return r.cells[0].offset / maxColumns }

// convertCell sets the text and the value of c.
func (s *worksheet) convertCell(c *cell, content xmlCell) error {
	stored := ""
	if content.Value != nil {
		stored = *content.Value
	}
	switch {
	case content.Formula != nil && (content.Value == nil || stored == "" && content.Type != "str"):
		return errors.New("this formula has no saved result; open the workbook in a spreadsheet program and save it")
	case content.Type == "e":
		return fmt.Errorf("%s is a spreadsheet's error; fix the formula and save the file again", stored)
	case content.Type == "inlineStr":
		c.text = content.Inline.String()
	case stored == "":
	case content.Type == "s":
		index, err := strconv.Atoi(stored)
		if err != nil || index < 0 || index >= len(s.sharedStrings) {
			return fmt.Errorf("its shared string %.20q is missing, so the file is corrupt", stored)
		}
		c.text = s.sharedStrings[index]
	case content.Type == "b":
		isTrue := stored == "1" || stored == "true"
		c.text, c.value = strings.ToUpper(strconv.FormatBool(isTrue)), isTrue
	case content.Type == "str" || content.Type == "d":
		c.text = decodeCellText(strings.TrimSuffix(stored, "T00:00:00"))
	default:
		number, err := strconv.ParseFloat(strings.TrimSpace(stored), 64)
		if err != nil || math.IsInf(number, 0) || math.IsNaN(number) {
			return fmt.Errorf("%.20q is not a number, so the file is corrupt", stored)
		}
		code := ""
		if 0 <= content.Style && content.Style < len(s.numberFormats) {
			code = s.numberFormats[content.Style]
		}
		c.text, c.value = formatCellNumber(number, code, s.uses1904Dates)
	}
	if c.value == nil {
		c.value = c.text
	}
	return nil
}

// fillMergedCells repeats the value of a vertically merged range, such as A2:A5, in each of its rows that has cells.
func (s *worksheet) fillMergedCells(reference string) error {
	first, last, _ := strings.Cut(reference, ":")
	firstRow, column, err := parseCellReference(first)
	lastRow, _, _ := parseCellReference(last)
	start, found := slices.BinarySearchFunc(s.rows, firstRow, func(r row, index int) int {
		return getRowIndex(r) - index
	})
	if err != nil || !found {
		return err
	}
	findColumn := func(r row) (int, bool) {
		return slices.BinarySearchFunc(r.cells, column, func(c cell, column int) int { return c.column - column })
	}
	index, found := findColumn(s.rows[start])
	for i := start + 1; found && err == nil && i < len(s.rows) && getRowIndex(s.rows[i]) <= lastRow; i++ {
		if insertAt, exists := findColumn(s.rows[i]); !exists {
			repeated := s.rows[start].cells[index]
			repeated.offset = getRowIndex(s.rows[i])*maxColumns + column
			s.rows[i].cells = slices.Insert(s.rows[i].cells, insertAt, repeated)
		}
		err = s.countCell()
	}
	return err
}

var escapedCharacterPattern = lazy.Regexp(`_x[0-9A-Fa-f]{4}_`)

// decodeCellText expands the _x000D_ escapes in text, and normalizes it as a CSV field is.
func decodeCellText(text string) string {
	if strings.Contains(text, "_x") {
		text = escapedCharacterPattern().ReplaceAllStringFunc(text, func(escape string) string {
			code, _ := strconv.ParseUint(escape[2:6], 16, 16) // The pattern admits only hexadecimal digits.
			return string(rune(code))
		})
	}
	return strings.TrimSpace(source.Clean(text))
}
