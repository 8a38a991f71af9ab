package data

import (
	"slices"
	"strconv"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/source"
	"rulebook/internal/source/lazy"
)

// csvSeparators are in order of precedence for a tie. The last is the default, for a table of one column.
const csvSeparators = "\t;|,"

func readCSV(file *source.File) (any, error) { return readDelimited(file, csvSeparators) }
func readTSV(file *source.File) (any, error) { return readDelimited(file, "\t") }

// readDelimited returns a record for each row below the header.
func readDelimited(file *source.File, separators string) (any, error) {
	scanner := newCSVScanner(file, separators)
	rows, err := scanner.readRows(maxValues + 1)
	if err != nil {
		return nil, err
	}
	return readRows(file, rows, scanner.separator)
}

// A tableSource is a CSV file or a worksheet. Pos converts the offset of a cell to its position.
type tableSource interface{ Pos(offset int) diag.Pos }

// readRows finds the header among rows, and returns a record for each row below it.
func readRows(file tableSource, rows []row, separator byte) ([]any, error) {
	rows = slices.DeleteFunc(rows, isDividerRow)
	table := removeTitleRows(rows)
	if len(table) < len(rows) && !table[0].followsEmptyRow && startsWithDataRow(table) {
		if _, err := groupIntoColumns(file, rows[0], rows[1:]); err != nil {
			return nil, err
		}
	}
	return readTable(file, table, separator)
}

func readTable(file tableSource, rows []row, separator byte) ([]any, error) {
	if len(rows) == 0 {
		return nil, diag.Errorf(file.Pos(0), "this table is empty; it needs at least a row of column names")
	}
	header := rows[0]
	body := slices.DeleteFunc(rows[1:], func(r row) bool { return isRepeatedHeader(r, header) })
	if len(header.cells)*len(body) > maxValues {
		return nil, newValueCountError(file.Pos(0))
	}
	columnNames, err := readHeader(file, header)
	if err != nil {
		return nil, err
	}
	columns, err := groupIntoColumns(file, header, body)
	if err != nil {
		return nil, err
	}
	defaultNotation, err := detectTableNotation(file, columns, separator)
	if err != nil {
		return nil, err
	}
	records, err := readRecords(file, columnNames, body, columns, defaultNotation)
	if err == nil && endsWithTotal(records) {
		err = diag.Warnf(file.Pos(body[len(body)-1].cells[0].offset),
			"this row of totals is read as one more record, so len and sum count it; delete it, and print the total "+
				"with sum")
	}
	return records, err
}

func readRecords(
	file tableSource, columnNames *keyIndex, body []row, columns [][]cell, defaultNotation *notation,
) ([]any, error) {
	records := make([]any, len(columns[0]))
	for i := range records {
		pos := file.Pos(body[i].cells[0].offset)
		records[i] = &record{keyIndex: columnNames, values: make([]any, len(columns)), isRow: true, pos: pos}
	}
	columnNames.noInitials = map[int]string{}
	for columnIndex, column := range columns {
		columnNames.noInitials[columnIndex] = findNoInitial(column)
		if err := checkAccidentalDates(file, columnNames.keys[columnIndex], column); err != nil {
			return nil, err
		}
		values, err := readColumn(file, column, defaultNotation)
		if err != nil {
			return nil, err
		}
		for rowIndex, value := range values {
			records[rowIndex].(*record).values[columnIndex] = value
		}
		markBlankCells(records, columnIndex)
	}
	return records, nil
}

// isDividerRow reports whether r is a row of --- or ===, or a Markdown code fence.
func isDividerRow(r row) bool {
	if len(r.cells) == 1 && strings.HasPrefix(r.cells[0].text, "```") {
		return true
	}
	return !slices.ContainsFunc(r.cells, func(c cell) bool {
		return len(c.text) < 3 || strings.Trim(c.text, "-=") != ""
	})
}

// isRepeatedHeader reports whether r repeats header. In a table of one column such a row is data.
func isRepeatedHeader(r, header row) bool {
	return len(header.cells) > 1 && slices.EqualFunc(r.cells, header.cells, func(a, b cell) bool {
		return a.text == b.text && a.column == b.column
	})
}

// removeTitleRows removes the rows above the header: single cells in the first column, or notes that are narrower than
// the table and end at an empty row.
func removeTitleRows(rows []row) []row {
	if len(rows) == 0 {
		return nil
	}
	maxCellCount, firstColumn := 0, rows[0].cells[0].column
	for _, r := range rows {
		maxCellCount, firstColumn = max(maxCellCount, len(r.cells)), min(firstColumn, r.cells[0].column)
	}
	first := slices.IndexFunc(rows, func(r row) bool { return len(r.cells) == maxCellCount })
	// Notes are a label and a value. Anything wider is a header that lacks a name.
	isNote := func(r row) bool { return len(r.cells) <= 2 && r.cells[0].column == firstColumn }
	if rows[first].followsEmptyRow && !slices.ContainsFunc(rows[:first], func(r row) bool { return !isNote(r) }) {
		return rows[first:]
	}
	for maxCellCount > 1 && len(rows[0].cells) == 1 && (maxCellCount > 2 || rows[0].cells[0].column == firstColumn) {
		rows = rows[1:]
	}
	return rows
}

// startsWithDataRow reports whether the first of rows has the same pattern as later ones, and so is not a header. A
// header may still be a numeric series, such as levels.
func startsWithDataRow(rows []row) bool {
	var numbers []float64
	for _, c := range rows[0].cells {
		if n, err := strconv.ParseFloat(c.text, 64); err == nil {
			numbers = append(numbers, n)
		}
	}
	isSeries := len(numbers) > 1 && slices.IsSorted(numbers) && numbers[0] < numbers[1] &&
		(len(numbers) > 2 || numbers[1] == numbers[0]+1)
	shapes := map[int]string{}
	for _, c := range rows[0].cells {
		if _, err := strconv.ParseFloat(c.text, 64); err != nil || !isSeries {
			shapes[c.column] = maskNumbers(c.text)
		}
	}
	hasSameShape := func(c cell) bool { return shapes[c.column] == maskNumbers(c.text) }
	return len(rows) == 1 && len(numbers) > 0 && !isSeries ||
		slices.ContainsFunc(rows[1:min(len(rows), sampleRowCount)], func(r row) bool {
			return !isRepeatedHeader(r, rows[0]) && slices.ContainsFunc(r.cells, hasSameShape)
		})
}

var numberPattern = lazy.Regexp(`[-+−]?\d[\d.,]*`)

// maskNumbers replaces each number in text with 0, so that 1d6 and 2d10 compare equal.
func maskNumbers(text string) string { return numberPattern().ReplaceAllString(text, "0") }

func readHeader(file tableSource, header row) (*keyIndex, error) {
	columns, numbers := newKeyIndex(), 0
	for _, c := range header.cells {
		name := strings.Join(strings.Fields(c.text), " ")
		if columns.has(name) {
			return nil, diag.Errorf(file.Pos(c.offset), "two columns are named %q; rename one", name)
		}
		columns.add(name)
		if _, isNumber := decimalPoint.parse(name); isNumber {
			numbers++
		}
	}
	if numbers == len(header.cells) {
		return nil, diag.Errorf(file.Pos(header.cells[0].offset),
			"this row holds only numbers, so it cannot be the header; add a row of column names above it")
	}
	return columns, nil
}

// groupIntoColumns returns the cells under each name, with empty ones filled in.
func groupIntoColumns(file tableSource, header row, body []row) ([][]cell, error) {
	columns := make([][]cell, len(header.cells))
	columnIndexes := map[int]int{}
	for columnIndex, name := range header.cells {
		columns[columnIndex], columnIndexes[name.column] = make([]cell, len(body)), columnIndex
	}
	for rowIndex, r := range body {
		for _, c := range r.cells {
			columnIndex, named := columnIndexes[c.column]
			if !named {
				return nil, newUnnamedColumnError(file, header, c)
			}
			columns[columnIndex][rowIndex] = c
		}
	}
	return columns, nil
}

func newUnnamedColumnError(file tableSource, header row, c cell) error {
	remedy := ", or put quotes around a cell that contains the separator"
	if c.value != nil {
		remedy = ""
	}
	if len(header.cells) == 1 && (c.value != nil || header.fieldCount > c.column) {
		remedy = " or, if that line is a title, leave an empty row above the header"
	}
	return diag.Errorf(file.Pos(c.offset),
		"%q is in column %d, which has no name in the header on line %d; name the column%s",
		c.text, c.column+1, file.Pos(header.cells[0].offset).Line, remedy)
}
