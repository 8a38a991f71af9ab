package data

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rulebook/internal/diag"
)

// maxWorkbookSize limits the total size of a workbook's XML parts, in bytes, once decompressed.
const maxWorkbookSize = 64 << 20

// A workbook is an open .xlsx file. Its worksheets are streamed, so memory depends on the cells that have values and
// not on their addresses.
type workbook struct {
	fileName      string
	archive       *zip.Reader
	sharedStrings []string
	// numberFormats holds the format code of each cell style.
	numberFormats []string
	uses1904Dates bool
	cellCount     int
	// remainingSize is what is left of maxWorkbookSize. Several worksheets may name one part.
	remainingSize int64
}

// A worksheetPart is a visible worksheet, and its path in the archive.
type worksheetPart struct{ name, path string }

var errWorkbookSize = fmt.Errorf("it expands past the limit of %d MB", maxWorkbookSize>>20)

func (l *loader) readWorkbookFile(path string) (any, diag.List) {
	content, err := l.root.ReadBytes(path)
	if err != nil {
		return nil, diag.List{diag.From(getStartPosition(path), err)}
	}
	return readWorkbook(filepath.ToSlash(path), content, l.language)
}

// readWorkbook returns the rows of the only worksheet that has cells, or else a record of such worksheets by name. Of
// several, one that is not a valid table is an error only if the book uses it.
func readWorkbook(fileName string, content []byte, language string) (any, diag.List) {
	w := &workbook{fileName: fileName, remainingSize: maxWorkbookSize}
	parts, err := w.open(content)
	var sheets []*worksheet
	for i := 0; err == nil && i < len(parts); i++ {
		sheet := &worksheet{workbook: w, name: parts[i].name}
		if err = w.streamPart(parts[i].path, sheet.readElement); len(sheet.rows) > 0 || sheet.cellError != nil {
			sheets = append(sheets, sheet)
		}
	}
	if err == nil && len(sheets) == 0 {
		err = errors.New("no visible worksheet has any cells")
	}
	if err != nil {
		return nil, diag.List{diag.Errorf(diag.Start(fileName), "cannot read this workbook: %v", err)}
	}
	tables := newRecord()
	var diagnostics diag.List
	for _, sheet := range sheets {
		records, found := sheet.readTable()
		setLanguage(records, language)
		switch {
		case len(sheets) == 1:
			return records, found
		case found.HasErrors():
			tables.set(sheet.name, &deferredValue{resolve: func() (any, error) { return nil, found[0] }})
		default:
			tables.set(sheet.name, records)
			diagnostics.Add(found...)
		}
	}
	return tables, diagnostics
}

// open reads the parts that all worksheets share, and lists the visible worksheets.
func (w *workbook) open(content []byte) (parts []worksheetPart, err error) {
	if w.archive, err = zip.NewReader(bytes.NewReader(content), int64(len(content))); err != nil {
		return nil, errors.New("it is not an .xlsx file, or it has a password; save it again without one")
	}
	var totalSize uint64
	for _, file := range w.archive.File {
		if path.Ext(file.Name) == ".xml" {
			totalSize += min(file.UncompressedSize64, maxWorkbookSize+1)
		}
	}
	if totalSize > maxWorkbookSize {
		return nil, errWorkbookSize
	}
	targets := map[string]string{}
	err = w.streamPart("xl/_rels/workbook.xml.rels", func(_ *xml.Decoder, element xml.StartElement) error {
		target := getAttribute(element, "Target")
		if !path.IsAbs(target) {
			target = path.Join("/xl", target)
		}
		targets[getAttribute(element, "Id")], targets[path.Base(getAttribute(element, "Type"))] = target[1:], target[1:]
		return nil
	})
	if err != nil {
		return nil, err
	}
	err = w.streamPart("xl/workbook.xml", func(_ *xml.Decoder, element xml.StartElement) error {
		if name := element.Name.Local; name == "workbookPr" {
			w.uses1904Dates = slices.Contains([]string{"1", "true"}, getAttribute(element, "date1904"))
		} else if name == "sheet" && !strings.HasSuffix(strings.ToLower(getAttribute(element, "state")), "hidden") {
			parts = append(parts, worksheetPart{
				decodeCellText(getAttribute(element, "name")), targets[getAttribute(element, "id")],
			})
		}
		return nil
	})
	if err == nil && targets["sharedStrings"] != "" {
		err = w.streamPart(targets["sharedStrings"], w.readSharedString)
	}
	if err == nil && targets["styles"] != "" {
		err = w.readStyles(targets["styles"])
	}
	return parts, err
}

// streamPart calls visit at each start element of an XML part. visit may consume the element.
func (w *workbook) streamPart(name string, visit func(*xml.Decoder, xml.StartElement) error) error {
	file, err := w.archive.Open(name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrInvalid) {
		return fmt.Errorf("its part %q is missing; save it again as an Excel workbook", name)
	} else if err != nil {
		return err
	}
	defer file.Close()
	// archive/zip fails if a part is longer than its header says.
	info, err := file.Stat()
	if err != nil || info.Size() < 0 || info.Size() > w.remainingSize {
		return errWorkbookSize
	}
	w.remainingSize -= info.Size()
	decoder := xml.NewDecoder(file)
	for depth := 0; ; {
		token, err := decoder.Token()
		if element, ok := token.(xml.StartElement); ok {
			// visit consumes only cells and strings, which this loop therefore never sees closed.
			if err = visit(decoder, element); element.Name.Local != "c" && element.Name.Local != "si" {
				depth++
			}
		} else if _, ok := token.(xml.EndElement); ok {
			depth--
		}
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return fmt.Errorf("%s: %w", name, err)
		case depth > maxDepth:
			return fmt.Errorf("%s is nested past the limit of %d levels", name, maxDepth)
		}
	}
}

func getAttribute(element xml.StartElement, name string) string {
	for _, attribute := range element.Attr {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	return ""
}

// richText is a shared or inline string. Its phonetic runs are ignored.
type richText struct {
	Text string   `xml:"t"`
	Runs []string `xml:"r>t"`
}

func (t richText) String() string { return decodeCellText(t.Text + strings.Join(t.Runs, "")) }

func (w *workbook) readSharedString(decoder *xml.Decoder, element xml.StartElement) error {
	if element.Name.Local != "si" {
		return nil
	}
	if len(w.sharedStrings) == maxValues {
		return fmt.Errorf("it is over the limit of %d values", maxValues)
	}
	var text richText
	err := decoder.DecodeElement(&text, &element)
	w.sharedStrings = append(w.sharedStrings, text.String())
	return err
}

func (w *workbook) readStyles(name string) error {
	codes, inCellStyles := map[string]string{}, false
	return w.streamPart(name, func(_ *xml.Decoder, element xml.StartElement) error {
		switch id := getAttribute(element, "numFmtId"); element.Name.Local {
		case "numFmt":
			codes[id] = getAttribute(element, "formatCode")
		case "cellXfs", "cellStyleXfs":
			inCellStyles = element.Name.Local == "cellXfs"
		case "xf":
			if code, isCustom := codes[id]; inCellStyles && isCustom {
				w.numberFormats = append(w.numberFormats, code)
			} else if inCellStyles {
				w.numberFormats = append(w.numberFormats, builtinNumberFormats[id])
			}
		}
		return nil
	})
}
