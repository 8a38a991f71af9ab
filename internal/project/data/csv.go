package data

import (
	"strings"
	"unicode/utf8"

	"rulebook/internal/diag"
	"rulebook/internal/source"
)

// A cell is a non-empty field of a table.
type cell struct {
	text           string
	column, offset int
	// value is the typed value of a worksheet's cell. It is nil in CSV, where text must be parsed.
	value any
}

// A row is a non-empty line of a table.
type row struct {
	cells []cell
	// fieldCount counts the empty cells too.
	fieldCount int
	// followsEmptyRow is set when an empty row comes before this one.
	followsEmptyRow bool
}

// A csvScanner splits CSV into cells. encoding/csv accepts an inch mark (6" range) or padding around quotes only with
// LazyQuotes, where an unclosed quote silently consumes the rest of the file.
type csvScanner struct {
	file      *source.File
	separator byte
	offset    int
	cellCount int
}

// readRows reads up to limit rows. With an error it returns those read so far.
func (s *csvScanner) readRows(limit int) ([]row, error) {
	var rows []row
	followsEmptyRow := false
	for s.offset < len(s.file.Text) && len(rows) < limit {
		r, err := s.readRow()
		if err != nil {
			return rows, err
		}
		if len(r.cells) > 0 {
			r.followsEmptyRow = followsEmptyRow
			rows = append(rows, r)
		}
		followsEmptyRow = len(r.cells) == 0
	}
	return rows, nil
}

// readRow relies on the newline that ends every source.File.
func (s *csvScanner) readRow() (row, error) {
	var r row
	for {
		c, err := s.readCell()
		if err != nil {
			return r, err
		}
		if c.text != "" {
			if s.cellCount++; s.cellCount > maxValues {
				return r, newValueCountError(s.file.Pos(c.offset))
			}
			c.column = r.fieldCount
			r.cells = append(r.cells, c)
		}
		r.fieldCount++
		s.offset++
		if s.file.Text[s.offset-1] == '\n' {
			return r, nil
		}
	}
}

// readCell stops at the separator or newline that ends the cell.
func (s *csvScanner) readCell() (cell, error) {
	text := s.file.Text
	start := s.skipPadding(s.offset)
	end := start
	for !s.endsCell(end) {
		end++
	}
	if text[start] == '"' {
		closing := findClosingQuote(text, start)
		if closing < 0 {
			return cell{}, diag.Errorf(s.file.Pos(start),
				`this quote is never closed; close it, or write "" for a quote inside a quoted cell`)
		}
		if after := s.skipPadding(closing + 1); s.endsCell(after) {
			s.offset = after
			return cell{text: strings.TrimSpace(strings.ReplaceAll(text[start+1:closing], `""`, `"`)), offset: start},
				nil
		}
		// A cell may begin with a quoted word, as in: "Lucky" coin.
		if closing > end {
			return cell{}, diag.Errorf(s.file.Pos(start),
				`this quote is closed in the middle of a cell, on line %d; write "" for a quote inside a quoted cell`,
				s.file.Pos(closing).Line)
		}
	}
	s.offset = end
	return cell{text: strings.TrimSpace(text[start:end]), offset: start}, nil
}

func (s *csvScanner) endsCell(offset int) bool {
	return s.file.Text[offset] == s.separator || s.file.Text[offset] == '\n'
}

func (s *csvScanner) skipPadding(offset int) int {
	for !s.endsCell(offset) {
		r, size := utf8.DecodeRuneInString(s.file.Text[offset:])
		if r != ' ' && r != '\t' && r != '\u00a0' {
			break
		}
		offset += size
	}
	return offset
}

// findClosingQuote returns the offset of the quote that closes the one at open, or -1.
func findClosingQuote(text string, open int) int {
	for offset := open + 1; offset < len(text)-1; offset++ {
		if text[offset] == '"' {
			if text[offset+1] != '"' {
				return offset
			}
			offset++
		}
	}
	return -1
}

// newCSVScanner uses the separator of Excel's "sep=;" line, or else the best scoring of separators.
func newCSVScanner(file *source.File, separators string) *csvScanner {
	first, _, _ := strings.Cut(file.Text, "\n")
	rest, found := strings.CutPrefix(strings.ToLower(strings.TrimPrefix(first, `"`)), "sep=")
	if found && rest != "" && rest[0] < utf8.RuneSelf {
		return &csvScanner{file: file, separator: rest[0], offset: len(first) + 1}
	}
	best, bestScore := separators[len(separators)-1], 0
	for _, separator := range []byte(separators) {
		if score := scoreSeparator(file, separator); score > bestScore {
			best, bestScore = separator, score
		}
	}
	return &csvScanner{file: file, separator: best}
}

// sampleRowCount is the number of rows used to detect the separator.
const sampleRowCount = 100

// scoreSeparator counts the rows that separator splits into the most common number of fields. It returns 0 if most rows
// do not contain it.
func scoreSeparator(file *source.File, separator byte) int {
	sample := csvScanner{file: file, separator: separator}
	// A wrong separator may cause a quote error; the rows before it still count.
	rows, _ := sample.readRows(sampleRowCount)
	widths, splitRowCount, maxFrequency := map[int]int{}, 0, 0
	for _, r := range rows {
		if r.fieldCount > 1 {
			splitRowCount++
			widths[r.fieldCount]++
			maxFrequency = max(maxFrequency, widths[r.fieldCount])
		}
	}
	if splitRowCount*2 < len(rows) || splitRowCount == 1 && len(rows) > 1 {
		return 0
	}
	return maxFrequency
}
