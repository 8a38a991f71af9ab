package data

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"

	"rulebook/internal/template/rule"
)

// makeWorkbook returns an .xlsx file. sheets alternates the attributes of a <sheet> and the content of its <worksheet>.
// Style 1 is 0.00, style 2 is a date, and style 3 shows a sign.
func makeWorkbook(t testing.TB, sheets ...string) []byte {
	t.Helper()
	parts := map[string]string{
		"xl/strings.xml": `<sst><si><t>Name</t></si>` +
			`<si><r><t>Ro</t></r><r><t>pe_x0021_</t></r><rPh><t>x</t></rPh></si></sst>`,
		"xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="\+0;\-0;0"/></numFmts>` +
			`<cellStyleXfs><xf numFmtId="9"/></cellStyleXfs>` +
			`<cellXfs><xf numFmtId="0"/><xf numFmtId="2"/><xf numFmtId="14"/><xf ` +
			`numFmtId="164"/></cellXfs></styleSheet>`,
	}
	list, relationships := "", `<Relationship Id="s" Type="x/sharedStrings" Target="strings.xml"/>`+
		`<Relationship Id="t" Type="x/styles" Target="/xl/styles.xml"/>`
	for i := 0; i < len(sheets); i += 2 {
		list += fmt.Sprintf(`<sheet %s r:id="r%d"/>`, sheets[i], i)
		relationships += fmt.Sprintf(`<Relationship Id="r%d" Type="x/worksheet" Target="sheets/%[1]d.xml"/>`, i)
		parts[fmt.Sprintf("xl/sheets/%d.xml", i)] = "<worksheet>" + sheets[i+1] + "</worksheet>"
	}
	parts["xl/workbook.xml"] = `<workbook xmlns:r="r"><sheets>` + list + `</sheets></workbook>`
	parts["xl/_rels/workbook.xml.rels"] = "<Relationships>" + relationships + "</Relationships>"
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for name, text := range parts {
		part, err := archive.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(part, text)
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return content.Bytes()
}

func makeTextCell(text string) string { return `<c t="inlineStr"><is><t>` + text + `</t></is></c>` }

var costHeader = `<row><c t="s"><v>0</v></c>` + makeTextCell("Cost") + `</row>`

func TestWorksheetCellsAreTyped(t *testing.T) {
	for cell, expected := range map[string]string{
		`<c><v>1.2</v></c>`: "1.2f",
		`<c><f>0.1+0.2</f><v>0.30000000000000004</v></c>`: "0.3f",
		`<c s="1"><v>1.5</v></c>`:                         "1.5f(1.50)",
		`<c s="3"><v>2</v></c>`:                           "2(+2)",
		`<c s="3"><v>-2</v></c>`:                          "-2",
		`<c s="2"><v>46024</v></c>`:                       "'2026-01-02'",
		`<c t="b"><v>0</v></c>`:                           "false",
		`<c t="str"><f>A1</f><v> 1d6 </v></c>`:            "'1d6'",
		`<c t="str"><f>""</f><v></v></c>`:                 "''",
		makeTextCell("1.200"):                             "'1.200'",
		`<c s="1"/>`:                                      "''",
	} {
		sheet := `<row r="1">` + makeTextCell("Prices") + `</row><row r="2"/>` + costHeader +
			`<row><c t="s"><v>1</v></c>` + cell + `</row>`
		value, diagnostics := readWorkbook("a.xlsx", makeWorkbook(t, `name="A"`, sheet, `name="Empty"`, ""), "en")
		if actual := formatValue(value); actual != "[{Name:'Rope!' Cost:"+expected+"}]" || diagnostics != nil {
			t.Errorf("%s: got %s, %v", cell, actual, diagnostics)
		}
	}
}

func TestWorksheetsAreFieldsOfTheWorkbook(t *testing.T) {
	merged := costHeader + `<row><c t="s"><v>1</v></c><c><v>1</v></c></row><row r="4"><c r="B4"><v>2</v></c></row>` +
		`<mergeCells><mergeCell ref="A2:A4"/></mergeCells>`
	content := makeWorkbook(t, `name="Hit Locations"`, merged, `name="Plot" state="hidden"`, costHeader,
		`name="Notes"`, `<row r="3"><c r="AB3" t="e"><v>#REF!</v></c></row>`)
	value, diagnostics := readWorkbook("a.xlsx", content, "en")
	tables := value.(rule.Record)
	rows, _, _ := tables.Field("hitLocations")
	if actual := formatValue(rows); actual != "[{Name:'Rope!' Cost:1} {Name:'Rope!' Cost:2}]" || diagnostics != nil {
		t.Errorf("got %s, %v", actual, diagnostics)
	}
	if keys := fmt.Sprint(tables.Keys()); keys != "[Hit Locations Notes]" {
		t.Errorf("got the worksheets %s", keys)
	}
	_, _, err := tables.Field("Notes")
	if !strings.HasPrefix(fmt.Sprint(err), `a.xlsx:3:28: worksheet "Notes", cell AB3: #REF!`) {
		t.Errorf("got %v", err)
	}
}

func TestWorkbookErrors(t *testing.T) {
	withRow := func(cells string) []byte { return makeWorkbook(t, `name="A"`, costHeader+"<row>"+cells+"</row>") }
	for expected, content := range map[string][]byte{
		`worksheet "A", cell B2: this formula has no saved result`: withRow(`<c/><c><f>1+1</f><v/></c>`),
		`cell A2: its shared string "9" is missing`:                withRow(`<c t="s"><v>9</v></c>`),
		`cell A2: "NaN" is not a number`:                           withRow(`<c><v>NaN</v></c>`),
		`cell XFD1048576: "1" is in column 16384, which has no name in the header in row 1`: makeWorkbook(t, `name="A"`,
			costHeader+`<row>`+makeTextCell("x")+`<c><v>2</v></c></row><row><c r="XFD1048576"><v>1</v></c></row>`),
		`cell A2: "2026-01-02" looks like a range`: makeWorkbook(t, `name="A"`,
			"<row>"+makeTextCell("d6")+`</row><row><c s="2"><v>46024</v></c></row>`),
		`"ZZZZ1" is not a cell reference`: withRow(`<c r="ZZZZ1"/>`),
		"XML syntax error":                withRow(`<c>`),
		"nested past the limit":           withRow(strings.Repeat("<a>", 1000)),
		"expands past the limit of 64 MB": withRow(strings.Repeat(" ", maxWorkbookSize)),
		"no visible worksheet":            makeWorkbook(t, `name="A"`, ""),
		"it has a password":               []byte("\xd0\xcf\x11\xe0"),
	} {
		_, diagnostics := readWorkbook("a.xlsx", content, "en")
		if !diagnostics.HasErrors() || !strings.Contains(diagnostics.String(), expected) {
			t.Errorf("got %v, expected %s", diagnostics, expected)
		}
	}
}

func TestNumberFormats(t *testing.T) {
	const accounting = `_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)`
	for _, c := range []struct {
		number         float64
		code, expected string
	}{
		{1234567.5, "#,##0", "1,234,568"}, {2.675, "0.00", "2.68"}, {-1.5, "0.0#", "-1.5"}, {-1.5, "0.00", "−1.50"},
		{7, "00", "07"}, {0.07, "0%", "7%"}, {0.125, "0.0%", "12.5%"}, {5, `0" gp"`, "5 gp"},
		{5, `General\ "ft."`, "5 ft."},
		{5, `[$€-407]\ 0`, "€ 5"}, {0, `+0;-0;"—"`, "—"}, {3, `[Blue]0`, "3"}, {0.25, "# ?/?", "1/4"},
		{1.5, "# ??/??", "1 1/2"}, {2, "# ?/?", "2"}, {1200, "0.00E+00", "1200"}, {12, "@", "12"},
		{1200, accounting, "$1,200.00"}, {-3, accounting, "$(3.00)"}, {0, accounting, "$-"},
		{46024, "d-mmm", "2-Jan"}, {46024.75, `[$-409]m/d/yy\ h:mm\ AM/PM;@`, "2026-01-02 18:00"},
		{0.0625, "h:mm", "01:30"}, {1.5, "[h]:mm:ss", "36:00:00"},
	} {
		if actual, _ := formatCellNumber(c.number, c.code, false); actual != c.expected {
			t.Errorf("%v as %s: got %q, expected %q", c.number, c.code, actual, c.expected)
		}
	}
}

func FuzzWorksheet(f *testing.F) {
	f.Add(costHeader+`<row><c r="A2" s="3"><v>1</v></c></row><mergeCell ref="A1:A2"/>`, `# ?/8;[$x-1]0.0#"a"`)
	f.Fuzz(func(t *testing.T, sheet, code string) {
		formatCellNumber(-1.25, code, true)
		if _, diagnostics := readWorkbook("a.xlsx", makeWorkbook(t, `name="A"`, sheet), "en"); len(diagnostics) > 0 &&
			diagnostics[0].Pos.File != "a.xlsx" {
			t.Errorf("an error with no position: %v", diagnostics)
		}
	})
}
