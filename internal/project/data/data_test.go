package data

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"rulebook/internal/diag"
	"rulebook/internal/source"
	"rulebook/internal/template/rule"
)

// formatValue formats value so that its types and key order are visible.
func formatValue(value any) string {
	var parts []string
	switch value := value.(type) {
	case rule.Record:
		for _, key := range value.Keys() {
			field, _, _ := value.Field(key)
			parts = append(parts, key+":"+formatValue(field))
		}
		return "{" + strings.Join(parts, " ") + "}"
	case []any:
		for _, item := range value {
			parts = append(parts, formatValue(item))
		}
		return "[" + strings.Join(parts, " ") + "]"
	case rule.Numeral:
		return fmt.Sprintf("%s(%s)", formatValue(value.Value), value.Text)
	case string:
		return "'" + value + "'"
	case float64:
		return fmt.Sprintf("%gf", value)
	}
	return fmt.Sprint(value)
}

// parseText returns the formatted value of a data file, or its error message.
func parseText(name, text string) string {
	file, diagnostics := source.Decode(name, []byte(text))
	if file == nil {
		return diagnostics.String()
	}
	value, err := readFile(file, readers[filepath.Ext(name)])
	if err != nil {
		return err.Error()
	}
	return formatValue(value)
}

func TestFormatsAgree(t *testing.T) {
	const expected = "{zeal:3 arms:[{name:'Épée' kg:1.5f(1.50) long:true} {name:'Axe' kg:-2 long:false}] " +
		"map:{b:0.25f a:[]}}"
	for name, text := range map[string]string{
		"a.yaml": "zeal: 3\narms:\n- {name: Épée, kg: 1.50, long: true}\n- name: Axe\n  kg: −2\n  long: False\nmap: " +
			"{b: " +
			"0.25, a: []}\n---\n",
		"a.json": `{"zeal":3,"arms":[{"name":"E\u0301pée","kg":1.50,"long":true},` +
			`{"name":"Axe","kg":-2,"long":false}],"map":{"b":0.25,"a":[]}}`,
		"a.toml": "zeal = 3\n[[arms]]\nname = 'Épée'\nkg = 1.50\nlong = true\n[[arms]]\nname = 'Axe'\nkg = -2\nlong " +
			"= " +
			"false\n[map]\nb = 0.25\na = []",
	} {
		if actual := parseText(name, text); actual != expected {
			t.Errorf("%s:\n got %s\nexpected %s", name, actual, expected)
		}
	}
}

func TestValues(t *testing.T) {
	for _, c := range []struct{ name, text, expected string }{
		{"a.yaml", "[010, 08, 1e3, 0x1F, 1_000, +2, '3', no, 2024-01-02, 1:30, ~, 12345678901234567890]",
			"['010' '08' 1000 31 1000 2(+2) '3' 'no' '2024-01-02' '1:30' <nil> '12345678901234567890']"},
		{"a.yaml", "base: &b {x: 1, y: 2}\nmore: {y: 5, <<: *b, z: 3}\nlast: {<<: [*b], x: 9}",
			"{base:{x:1 y:2} more:{y:5 x:1 z:3} last:{x:9 y:2}}"},
		{"a.yaml", "10: a\n02: b", "{10:'a' 02:'b'}"},
		{"a.yaml", "# nothing", "<nil>"},
		{"a.yaml", "---\na: 1\n---\n---\na: 2", "[{a:1} {a:2}]"},
		{"a.jsonl", "{\"a\":1}\n\n{\"a\":1}", "[{a:1} {a:1}]"},
		{"a.db", `{"_id":"a","n":1} {"_id":"b"} {"_id":"a","n":2} {"_id":"b","$$deleted":true}`, "[{_id:'a' n:2}]"},
		{"a.toml", "b.z = 1979-05-27\nb.a = {y = 1_0, x = +2}\n[[c.d]]\n[c.d.e]\nf = 1e2",
			"{b:{z:'1979-05-27' a:{y:10 x:2(+2)}} c:{d:[{e:{f:100}}]}}"},
		{"a.json", "[null, 2.0, 9007199254740993]", "[<nil> 2(2.0) 9007199254740993]"},
		{"a.csv", "n\n+2\n-3\n−4\n007\n00\n1-4\n1e3\n50%\n2d6\n1.10\n-0.50\n\"1,200\"\n1234567890123456\nTrue",
			"[{n:2(+2)} {n:-3} {n:-4} {n:'007'} {n:'00'} {n:'1-4'} {n:'1e3'} {n:'50%'} {n:'2d6'} {n:1.1f(1.10)} " +
				"{n:-0.5f(−0.50)} {n:1200(1,200)} {n:'1234567890123456'} {n:'True'}]"},
		{"a.csv", "kg;cost\n1,5;1.200\n2;1 300", "[{kg:1.5f(1,5) cost:1200(1.200)} {kg:2 cost:1300(1 300)}]"},
		{"a.csv", "a,long\nx,TRUE\ny,false\nz", "[{a:'x' long:true} {a:'y' long:false} {a:'z' long:''}]"},
		{"a.csv", "a,b\n\"Lucky\" coin,6\" range\n \"x, \"\"y\"\"\" ,\"two\nlines\"",
			`[{a:'"Lucky" coin' b:'6" range'} {a:'x, "y"' b:'two` + "\n" + `lines'}]`},
		{"a.csv", "Rumor\nRats; big ones\nGold\nA ghost",
			"[{Rumor:'Rats; big ones'} {Rumor:'Gold'} {Rumor:'A ghost'}]"},
		{"a.csv", "Level,1,2\nSlots,2,3", "[{Level:'Slots' 1:2 2:3}]"},
		{"a.csv", "a;b\n1,2E+03;5e-1\nBe-1;2E+", "[{a:1200(1,2E+03) b:0.5f(5e-1)} {a:'Be-1' b:'2E+'}]"},
		{"a.csv", "a;b;c\nWAHR;FAUX;VERO\nFALSCH;;Otto", "[{a:true b:false c:'VERO'} {a:false b:'' c:'Otto'}]"},
		{"a.csv", "a,b\nFALSE,wahr\n5,falsch\nFalse,wahr",
			"[{a:false b:'wahr'} {a:5 b:'falsch'} {a:'False' b:'wahr'}]"},
		{"a.csv", "a,b\n.5,.\n-.25,#1!", "[{a:0.5f(.5) b:'.'} {a:-0.25f(−.25) b:'#1!'}]"},
		{"a.csv", "Feast,Day\nYule,21-Dec\nThaw,1-Feb", "[{Feast:'Yule' Day:'21-Dec'} {Feast:'Thaw' Day:'1-Feb'}]"},
		{"a.csv", "Slots,,\nLevel,1,2\nBard,2,3", "[{Level:'Bard' 1:2 2:3}]"},
		{"a.csv", "Prices,\n\nItem,2026\nAxe,3", "[{Item:'Axe' 2026:3}]"},
		{"a.csv", "Foes,\n2d6,Foe\n2-7,Rat", "[{2d6:'2-7' Foe:'Rat'}]"},
		{"a.csv", "When,What\n1999,Born\n2026-01-02,Died", "[{When:1999 What:'Born'} {When:'2026-01-02' What:'Died'}]"},
		{"a.csv", "Cover,AC\nHalf,2\nMost,5\nTotal,10",
			"[{Cover:'Half' AC:2} {Cover:'Most' AC:5} {Cover:'Total' AC:10}]"},
		{"a.csv", "a,b\n", "[]"},
		{"a.tsv", "a\tb\n\tx, y; z", "[{a:'' b:'x, y; z'}]"},
	} {
		if actual := parseText(c.name, c.text); actual != c.expected {
			t.Errorf("%q:\n got %s\nexpected %s", c.text, actual, c.expected)
		}
	}
}

func TestCSVVariantsGiveEqualRecords(t *testing.T) {
	const plain = "Name,Cost,Note\nÉpée,12,thin\nAxe,3,\n"
	const expected = "[{Name:'Épée' Cost:12 Note:'thin'} {Name:'Axe' Cost:3 Note:''}]"
	with := func(separator string) string { return strings.ReplaceAll(plain, ",", separator) }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(with("\t"))
	for name, text := range map[string]string{
		"BOM and CRLF":    "\uFEFF" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"UTF-16 tabs":     utf16,
		"semicolons":      with(";"),
		"sep line":        "sep=:\n" + with(":"),
		"padded":          with("\u00a0 ,  "),
		"empty columns":   ",Name,,Cost,Note,\n,Épée,,12,thin,\n,Axe,,3,,",
		"empty rows":      "\n,,\n" + strings.ReplaceAll(plain, "\n", "\n , ,\n\n"),
		"title":           "Weapons,,\n" + plain,
		"bare title":      "Weapons, revised\nSecond edition\n" + with(";"),
		"notes":           "Weapons\nEdition:,2\n,,\n" + plain,
		"ruled line":      strings.Replace(plain, "\n", "\n---,---,---\n", 1),
		"fenced":          "```csv\n" + plain + "```\n",
		"header again":    strings.Replace(plain, "Axe", "\nName,Cost,Note\nAxe", 1),
		"all quoted":      `"Name";"Cost";"Note"` + "\n" + `"Épée";"12";"thin"` + "\n" + `"Axe";"3";""`,
		"short last line": strings.TrimSuffix(plain, ",\n"),
	} {
		if actual := parseText("a.csv", text); actual != expected {
			t.Errorf("%s: got %s", name, actual)
		}
	}
}

func TestErrors(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := 1; i < 40; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
	}
	deep := func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }
	for _, c := range []struct{ name, text, expected string }{
		{"a.yaml", "a: 1\nb:\n  é: 1\n  é: 2", `a.yaml:4:3: the key "é" appears twice`},
		{"a.yaml", "a: 1\nb: c: d", "a.yaml:2:1: this is not YAML"},
		{"a.yaml", "a:\n\tb: 1", "a.yaml:2:1: YAML is indented with spaces"},
		{"a.yaml", "a: 1\nb: *bold", "a.yaml:2:4: this is not YAML: unknown anchor"},
		{"a.yaml", "a: !bang now", "a.yaml:1:4: YAML takes !bang for a tag"},
		{"a.yaml", "a: {{ hp }}", "a.yaml:1:5: a key must be text"},
		{"a.yaml", "a: &a [*a]", "a.yaml:1:8: *a contains itself"},
		{"a.db", "{}\n{x}", "a.db:2:2: this is not JSON"},
		{"a.yaml", "a: .inf", "a.yaml:1:4: .inf is not a number"},
		{"a.yaml", "a: {cost: 1,200}", `a.yaml:1:13: inside { } a comma starts a new key, and "200" has no value`},
		{"a.yaml", "a:\u00a01\nb: 2", "a.yaml:1:3: this is a no-break space"},
		{"a.toml", "a =\u00a01", "a.toml:1:4: this is a no-break space"},
		{"a.json", "[\u00a01]", "a.json:1:2: this is a no-break space"},
		{"a.yaml", "<<: 1", "a.yaml:1:1: << needs a mapping"},
		{"a.yaml", bomb, "limit of 1000000 values"},
		{"a.yaml", deep(101), "a.yaml:1:101: this is nested past the limit of 100 levels"},
		{"a.yaml", deep(20000), "limit of 100 levels"},
		{"a.json", deep(101), "a.json:1:101: this is nested past the limit"},
		{"a.json", deep(20000), "limit of 100 levels"},
		{"a.json", "{\"é\": 1,\n \"é\": 2}", `a.json:2:2: the key "é" appears twice`},
		{"a.json", "[1,\n2,\n]", "a.json:2:2: JSON allows no comma"},
		{"a.json", "[1, // one\n2]", "a.json:1:5: JSON allows no comments"},
		{"a.json", "[“a”]", "a.json:1:2: JSON needs straight double quotes"},
		{"a.json", "{\"a\": 1,\n}", "a.json:1:8: JSON allows no comma"},
		{"a.json", "{\"é\": ‘a’}", "a.json:1:7: JSON needs straight double quotes"},
		{"a.json", "[\"é\", 🎲]", "a.json:1:7: this is not JSON: invalid character '🎲'"},
		{"a.json", "[\"é\\x\"]", "a.json:1:4: this is not JSON: invalid escape"},
		{"a.json", "{\"a\": 1\n \"b\": 2}", "a.json:2:2: this is not JSON"},
		{"a.json", "[1}", "a.json:1:3: this is not JSON"},
		{"a.json", "[1,\n2", "a.json:2:2: this is not JSON: unexpected end"},
		{"a.json", "[1] // one", "a.json:1:5: JSON allows no comments"},
		{"a.json", "[1] 2", "a.json:1:5: this is not JSON"},
		{"a.json", "[1e999]", "a.json:1:2: 1e999 is not a number"},
		{"a.json", "", "a.json:1:1: this JSON file is empty"},
		{"a.toml", "a = 1\n a = 2", `a.toml:2:2: the key "a" appears twice`},
		{"a.toml", "[a]\n[a]", `a.toml:2:2: the key "a" appears twice`},
		{"a.toml", "[a]\n[[a]]", `a.toml:2:3: the key "a" appears twice`},
		{"a.toml", "[[a]]\n[a]", `a.toml:2:2: the key "a" appears twice`},
		{"a.toml", "a = 1d6", "a.toml:1:6: this is not TOML"},
		{"a.toml", "a = 1-4", "a.toml:1:"},
		{"a.toml", "a = [1,", "this is not TOML"},
		{"a.toml", "a = 1\n'é' = oops", "a.toml:2:7: this is not TOML"},
		{"a.toml", "a = nan", "a.toml:1:5: nan is not a number"},
		{"a.toml", "a = " + deep(101), "limit of 100 levels"},
		{"a.toml", "a = " + deep(2_000_000), "a.toml:1:"},
		{"a.toml", strings.Repeat("a.", 200) + "a = 1", "limit of 100 levels"},
		{"a.csv", "a;b\nx;1.200",
			`a.csv:2:3: "1.200" could be an integer or have three decimals, and no other number in the table ` +
				`decides it; write 1200, or 1.2000`},
		{"a.csv", "a;b\nx;1.5\ny;2,5", `a.csv:3:3: "2,5" has a decimal comma, but "1.5" on line 2`},
		{"a.csv", "a,b\nx,1\ny,2,5", `a.csv:3:5: "5" is in column 3, which has no name in the header on line 1`},
		{"a.csv", ",b\nx,1", `a.csv:2:1: "x" is in column 1, which has no name`},
		{"a.csv", "a,b\nx,\"oops\ny,2", "a.csv:2:3: this quote is never closed"},
		{"a.csv", "a,b\nx,\"oops\ny,\"z\"", "a.csv:2:3: this quote is closed in the middle of a cell, on line 3"},
		{"a.csv", "a,a\n1,2", `a.csv:1:3: two columns are named "a"`},
		{"a.csv", "1,2\n3,4", "a.csv:1:1: this row holds only numbers"},
		{"a.csv", "a,b\nx,#REF!", "a.csv:2:3: #REF! is a spreadsheet's error"},
		{"a.csv", "a;b\nx;#¿NOMBRE?", "a.csv:2:3: #¿NOMBRE? is a spreadsheet's error"},
		{"a.csv", "a;b\nx;#DIV/0!", "is a spreadsheet's error"},
		{"a.csv", "a;b\nx;#N/A", "is a spreadsheet's error"},
		{"a.csv", "a;b\nx;#NV", "is a spreadsheet's error"},
		{"a.csv", "a,b\nx,Err:502", "is a spreadsheet's error"},
		{"a.csv", "d6,Foe\n01-Feb,Rat\n03-Jun,Cat",
			`a.csv:2:1: "01-Feb" looks like a range or a fraction that the spreadsheet turned into a date`},
		{"a.csv", "Foe,Threat\nOgre,2\nRat,4-Jan", `a.csv:3:5: "4-Jan" looks like`},
		{"a.csv", "Chance,Foe\nJan-40,Rat\n41-00,Cat", `a.csv:2:1: "Jan-40" looks like`},
		{"a.csv", "Roll;Foe\n01. Feb;Rat\n03. Apr;Cat", `a.csv:2:1: "01. Feb" looks like`},
		{"a.csv", "W6;Foe\n01. Mrz;Rat", `a.csv:2:1: "01. Mrz" looks like`},
		{"a.csv", "Chance;Foe\n01-févr;Rat\n13-20;Cat", `a.csv:2:1: "01-févr" looks like`},
		{"a.csv", "d6,Foe\n1/2/2026,Rat", `a.csv:2:1: "1/2/2026" looks like`},
		{"a.csv", "d6,Foe\n2026-01-02,Rat", `a.csv:2:1: "2026-01-02" looks like`},
		{"a.csv", "Name,\nSword,\nBow,7\nAxe,9",
			`a.csv:3:5: "7" is in column 2, which has no name in the header on line 1`},
		{"a.csv", "Name,\nSword,\nBow,7", `a.csv:3:5: "7" is in column 2`},
		{"a.csv", "Name,,\nBow,1d8,far\nAxe,2d6,near", `a.csv:2:5: "1d8" is in column 2`},
		{"a.csv", "Name\nBow,yes\nAxe,no\nNet,yes", `a.csv:2:5: "yes" is in column 2`},
		{"a.csv", "a,b\n<<<<<<< HEAD\nx,1\n=======\nx,2\n>>>>>>> other", "a.csv:2:1: this marks a merge conflict"},
		{"a.yaml", "a: 1\n<<<<<<< HEAD\nb: 1\n=======\nb: 2\n>>>>>>> other", "a.yaml:2:1: this marks a merge conflict"},
		{"a.json", "[1,\n2\n>>>>>>> other\n]", "a.json:3:1: this marks a merge conflict"},
		{"a.csv", "Item,Kg\nAxe,1.5\nRope,2\nTotal,3.5", "a.csv:4:1: warning: this row of totals"},
		{"a.csv", ",,\n", "a.csv:1:1: this table is empty"},
		{"a.csv", strings.Repeat("x\n", maxValues+1), "limit of 1000000 values"},
	} {
		if actual := parseText(c.name, c.text); !strings.Contains(actual, c.expected) {
			t.Errorf("%.60q:\n got %.200s\nexpected %s", c.text, actual, c.expected)
		}
	}
}

func TestKeysMatchAfterNormalization(t *testing.T) {
	r := newRecord()
	for i, key := range []string{"Min STR", "hit-points", "ac", "AC", "1-2"} {
		r.set(key, i)
	}
	for name, expected := range map[string]any{"minStr": 0, "HitPoints": 1, "ac": 2, "AC": 3, "Ac": nil, "12": nil,
		"min": nil} {
		if actual, found, _ := r.Field(name); actual != expected || found != (expected != nil) {
			t.Errorf("%s = %v, %v; expected %v", name, actual, found, expected)
		}
	}
}

// loadProject writes files to a new working directory, and loads its data. Content that starts with "->" makes a
// symlink.
func loadProject(t *testing.T, files map[string]string, shared ...string) (rule.Record, diag.List) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		err := os.MkdirAll(filepath.Dir(name), 0o777)
		if target, isLink := strings.CutPrefix(text, "->"); err == nil && isLink {
			err = os.Symlink(target, name)
		} else if err == nil {
			err = os.WriteFile(name, []byte(text), 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	root, err := source.OpenRoot(".")
	if err != nil {
		t.Fatal(err)
	}
	return Load(root, "en", "data", shared...)
}

func TestLoad(t *testing.T) {
	actual, diagnostics := loadProject(t, map[string]string{
		"data/arms.CSV": "a\nx", "data/foes/rat.yml": "hp: 2", "data/e\u0301.json": "1",
		"data/notes.txt": "", "data/Thumbs.db": "\x00", "data/~$arms.csv": "\x00", "data/.hidden.json": "",
	})
	if expected := "{arms:[{a:'x'}] é:1 foes:{rat:{hp:2}}}"; formatValue(actual) != expected || diagnostics != nil {
		t.Errorf("got %s, %v; expected %s", formatValue(actual), diagnostics, expected)
	}
	if actual, diagnostics := loadProject(t, nil); actual != nil || diagnostics != nil {
		t.Errorf("with no directory: got %v, %v", actual, diagnostics)
	}
}

func TestMissingNamesAreExplained(t *testing.T) {
	directory, _ := loadProject(t,
		map[string]string{"data/Hit Locations.xls": "", "data/arms.ods": "", "data/arms.csv": "Name,Cost (gp)\nAxe,3"})
	if _, _, err := directory.Field("hitLocations"); !strings.HasPrefix(fmt.Sprint(err),
		"Hit Locations.xls is a workbook") {
		t.Errorf("got %v", err)
	}
	arms, _, _ := directory.Field("arms")
	if _, _, err := arms.([]any)[0].(rule.Record).Field("Price"); !strings.HasSuffix(fmt.Sprint(err),
		"its columns are Name, Cost (gp)") {
		t.Errorf("got %v", err)
	}
}

func TestLoadReportsEveryFile(t *testing.T) {
	_, diagnostics := loadProject(t, map[string]string{
		"data/a.json": "1", "data/a.yaml": "1", "data/b.json": "{", "data/loop": "->.", "data/out": "->" + t.TempDir(),
	})
	expected := `data/a.yaml:1:1: a.json and a.yaml would both be data.a; rename or delete one
data/b.json:1:2: this is not JSON: unexpected end of JSON input
data/loop:1:1: a symlink makes this directory appear twice in the data; remove it
data/out:1:1: data/out leads outside the project
`
	if diagnostics.String() != expected {
		t.Errorf("got\n%swant\n%s", diagnostics, expected)
	}
}

func TestSharedFilesAreParsedOnUse(t *testing.T) {
	loaded, diagnostics := loadProject(t, map[string]string{
		"packs/broken.json": "{", "packs/spells/a.yml": "_id: a1\nname: Fire Bolt\n",
		"packs/rules.json": `{"pages": [{"_id": "b2", "name": "Dim Light"}]}`,
		"data/c.json":      `{"_id":"c3","name":"Axe"}`,
	}, "packs")
	if _, _, err := loaded.Field("broken"); diagnostics != nil ||
		!strings.HasPrefix(fmt.Sprint(err), "packs/broken.json:1:2:") {
		t.Errorf("got %v on use, and %v on loading", err, diagnostics)
	}
	index := loaded.(rule.DocumentIndex)
	for id, expected := range map[string]string{"a1": "Fire Bolt", "b2": "Dim Light", "c3": "Axe", "d4": ""} {
		if actual := index.FindDocumentName(id); actual != expected {
			t.Errorf("%s is named %q, expected %q", id, actual, expected)
		}
	}
	if actual := index.FindSpacedName("dimlight"); actual != "Dim Light" {
		t.Errorf("got %q", actual)
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"a;b\n1,5;\"x\"\"\"", "sep=;\nT\n\na;b", "a: &a [1]\nb: {<<: {c: *a}}", `{"a":[1.0]}`,
		"[[a.b]]\nc = {d = 1}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, _ := source.Decode("a", []byte(text))
		if file == nil {
			return
		}
		for extension, read := range readers {
			if _, err := read(file); err != nil && !strings.HasPrefix(err.Error(), "a:") {
				t.Errorf("%s: an error with no position: %v", extension, err)
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	for name, line := range map[string]string{"a.csv": "k%d,1.5\n", "a.yaml": "k%d: 1.5\n", "a.toml": "k%d = 1.5\n"} {
		for _, rows := range []int{10_000, 100_000} {
			var text strings.Builder
			for i := range rows {
				fmt.Fprintf(&text, line, i)
			}
			b.Run(fmt.Sprint(name, "/", rows), func(b *testing.B) {
				for b.Loop() {
					if _, err := readers[filepath.Ext(name)](
						&source.File{Name: name, Text: text.String()}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
