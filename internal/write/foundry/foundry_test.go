package foundry

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/syndtr/goleveldb/leveldb"

	"rulebook/dice"
	"rulebook/internal/doc"
	"rulebook/internal/markdown"
	"rulebook/internal/markdown/link"
	"rulebook/internal/project/design"
	"rulebook/internal/source"
	"rulebook/internal/write"
)

// compileBook makes one document of chapters named 1.md, 2.md and so on.
func compileBook(t *testing.T, texts ...string) *design.Book {
	t.Helper()
	document := &doc.Document{Name: "rulebook", Title: "Rules"}
	for i, text := range texts {
		file, _ := source.Decode(fmt.Sprint(i+1, ".md"), []byte(text))
		chapter, _ := markdown.Parse(source.NewVerbatim(file), markdown.Options{})
		chapter.Path = file.Name
		document.Chapters = append(document.Chapters, chapter)
	}
	book := design.NewDefault(&doc.Book{Name: "My Game", Title: "My <Game>", Documents: []*doc.Document{document}})
	root, err := source.OpenRoot("testdata")
	if err != nil {
		t.Fatal(err)
	}
	if diagnostics := link.Resolve(book.Book, link.Files{Root: root, Dir: "testdata"}); len(diagnostics) > 0 {
		t.Fatal(diagnostics)
	}
	return book
}

func mustWrite(t *testing.T, book *design.Book) []write.File {
	t.Helper()
	files, diagnostics := Write(book, write.Options{})
	if len(diagnostics) > 0 {
		t.Fatal(diagnostics)
	}
	return files
}

// Save is exported for the tests that build a whole book.
func Save(t *testing.T, files []write.File) string {
	t.Helper()
	dir := t.TempDir()
	for _, file := range files {
		path := filepath.Join(dir, file.Path)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, file.Data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// readPack returns a pack's records whose keys start with prefix.
func readPack[T any](t *testing.T, book *design.Book, name, prefix string) map[string]T {
	t.Helper()
	db, err := leveldb.OpenFile(filepath.Join(Save(t, mustWrite(t, book)), "foundry", "packs", name), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	found, all := map[string]T{}, db.NewIterator(nil, nil)
	defer all.Release()
	for all.Next() {
		if key, ok := strings.CutPrefix(string(all.Key()), prefix); ok {
			var record T
			if err := json.Unmarshal(all.Value(), &record); err != nil {
				t.Fatal(err)
			}
			found[key] = record
		}
	}
	return found
}

var generatedID = regexp.MustCompile(`(JournalEntry(?:Page)?)\.[A-Za-z0-9]{16}\b`)

// readFirstPage gives the HTML inside the first page, with each id as "ID" and each word joiner as "·".
func readFirstPage(t *testing.T, book *design.Book) string {
	t.Helper()
	for _, p := range readPack[page](t, book, journalPack, "!journal.pages!") {
		if p.Sort == sortStep {
			content := strings.TrimSuffix(strings.TrimPrefix(p.Text.Content, `<div class="rulebook-page">`), "\n</div>")
			return strings.ReplaceAll(generatedID.ReplaceAllString(content, "$1.ID"), wordJoiner, "·")
		}
	}
	return ""
}

func TestPageContent(t *testing.T) {
	const second = "@UUID[Compendium.my-game.journals.JournalEntry.ID.JournalEntryPage.ID"
	for text, expected := range map[string]string{
		"# Title\n\nTake 2d6 − 1.":           "<p>Take [[/r 2d6 - 1]]{2d6 − 1}.</p>",
		"`2d6` [d6](https://example.com)":    `<p><code>2d6</code> <a href="https://example.com">d6</a></p>`,
		"[*a* {b}](2.md#café) [c](2.md#two)": "<p>" + second + "#cafe]{a ｛b｝} " + second + "]{c}</p>",
		"@UUID\\[x] \\[\\[\\[/r x]] \\[d6]":  "<p>@UUID·[x] [·[·[/r x]] [·[[/r 1d6]]{d6}]</p>",
		"@Em<dfn>bed</dfn>[x] `[[1]]`":       "<p>@Embed·[x] <code>[·[1]]</code></p>",
		"\\<content-link uuid=x/> & b":       "<p>&lt;content-link uuid=x/&gt; &amp; b</p>",
		"A[^n]\n\n[^n]: B": "<p>A<sup>1</sup></p>\n<hr />\n<ol class=\"notes\">\n<li><p>B</p>\n" +
			"</li>\n</ol>",
	} {
		if actual := readFirstPage(t, compileBook(t, text, "# Two\n\n## Café")); actual != expected {
			t.Errorf("%s\n got %s\nexpected %s", text, actual, expected)
		}
	}
}

func TestFormula(t *testing.T) {
	for notation, expected := range map[string]string{
		"d%": "1d100", "2d6×10+3": "2d6 * 10 + 3", "−d4": "0 - 1d4", "4d6dl1": "4d6kh3", "2d20kl": "2d20kl1",
		"6d10>7": "6d10cs>=8", "4dF": "4df", "d66": "(1d6 * 10 + 1d6)",
		"4dF>=1": "4d3cs>=3", "4dF>=-5": "4d3cs>=0", "4dFr=-1": "(4d3r=1 - 8)", "2d66>=41": "2d36cs>18", "d6!": "1d6x",
		"5d10>=8!": "5d10x=10cs>=8",
		"4d6r1kh3": "4d6r=1kh3", "2d6rr<3": "2d6rr<=2", "6d10>=6f1": "6d10cs>=6df=1",
		"max(d8!, d6!)+1": "{1d8x, 1d6x}kh1 + 1", "min(d6, 0)": "{1d6, 0}kl1",
		"d{1,1,2}": "(((floor(4 / pow(2, 1d3 - 1)) % 2) + 1))", "2d{0,1,2}": "(2d3 - 2)",
		"3d{0,0,1,2}>=2f0": "3d4cs>3df<=2", "d{1,1,2}r1": "",
	} {
		if e, err := dice.Parse(notation); err != nil || formatFormula(e) != expected {
			t.Errorf("%s gives %s, %v; want %s", notation, formatFormula(e), err, expected)
		}
	}
}

const readTables = `# Harm

## Where "/" \<b>

| Place | Melee d4 | Ranged d4 | Share |
|---|---|---|---|
| Leg | 1, 3 | 1–3 | half |
| Head | 2, 4 | 4+ | 1d6 |

Table: Mood

| 2d6 + rank | Mood |
|---|---|
| 6- | Curt |
| 7+ | *Civil* |
`

func TestRollTables(t *testing.T) {
	book := compileBook(t, readTables)
	screen := compileBook(t, readTables).Documents[0]
	screen.Name, book.Documents = "screen", append(book.Documents, screen)
	results := readPack[tableResult](t, book, tablePack, "!tables.results!")
	var actual []string
	for id, table := range readPack[rollTable](t, book, tablePack, "!tables!") {
		line := table.Name + " = " + table.Formula
		for _, result := range table.Results {
			line += fmt.Sprint(" ", results[id+"."+result].Range, results[id+"."+result].Text)
		}
		actual = append(actual, line)
	}
	const leg, head = "<strong>Leg</strong><br />Share: half", "<strong>Head</strong><br />Share: [[/r 1d6]]{1d6}"
	expected := []string{
		"Mood = 2d6 [-998 6]Curt [7 1012]<em>Civil</em>",
		`Where “/” <b>: Melee d4 = 1d4 [1 1]` + leg + " [3 3]" + leg + " [2 2]" + head + " [4 4]" + head,
		`Where “/” <b>: Ranged d4 = 1d4 [1 3]` + leg + " [4 4]" + head,
	}
	if slices.Sort(actual); !slices.Equal(actual, expected) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(actual, "\n"), strings.Join(expected, "\n"))
	}
}

// listTableNames gives the names of a book's RollTables, in order.
func listTableNames(t *testing.T, book *design.Book) (names []string) {
	t.Helper()
	for _, table := range readPack[rollTable](t, book, tablePack, "!tables!") {
		names = append(names, table.Name)
	}
	slices.Sort(names)
	return names
}

func coinTable(header, heads string) string {
	return "\n\n| d4 | " + header + " |\n|---|---|\n| 1–2 | " + heads + " |\n| 3–4 | No |\n\n"
}

func TestARepeatedTableIsWrittenOnce(t *testing.T) {
	const rest = "## Rest\n\n## Care\n\n[^n]: Slowly.\n\n[^m]: Badly.\n"
	first := "# Wounds" + coinTable("Heals", "[Yes](#rest)[^n]") + rest
	for repeat, expected := range map[string]int{
		first: 1,
		"# Screen\n\nAn earlier note.[^m]" + coinTable("Heals", "[Yes](#rest)[^n]") + rest: 1,
		"# Wounds" + coinTable("Heals", "[Yes](#care)[^n]") + rest:                         2,
		"# Wounds" + coinTable("Heals", "[Yes](#rest)[^m]") + rest:                         2,
		"# Wounds" + coinTable("Festers", "[Yes](#rest)[^n]") + rest:                       2,
	} {
		book, screen := compileBook(t, first), compileBook(t, repeat).Documents[0]
		screen.Name, book.Documents = "screen", append(book.Documents, screen)
		if actual := listTableNames(t, book); len(actual) != expected {
			t.Errorf("want %d tables, got %q with a second document of\n%s", expected, actual, repeat)
		}
	}
}

func TestARepeatedChapterLinksToEachOfItsEqualTables(t *testing.T) {
	text := "# Day" + coinTable("Rain", "Yes") + "# Night" + coinTable("Rain", "Yes")
	book, screen := compileBook(t, text), compileBook(t, text).Documents[0]
	screen.Name, book.Documents = "screen", append(book.Documents, screen)
	for _, p := range readPack[page](t, book, journalPack, "!journal.pages!") {
		if !strings.Contains(p.Text.Content, "]{Day}") || !strings.Contains(p.Text.Content, "]{Night}") {
			t.Errorf("want links to Day and Night in %s", p.Text.Content)
		}
	}
}

func TestTablesUnderOneHeadingGetDistinctNames(t *testing.T) {
	alone := compileBook(t, "# Road"+coinTable("Ambush", "Yes"))
	both := compileBook(t, "# Road"+coinTable("Rain", "Yes")+"Then:"+coinTable("Ambush", "Yes"))
	actual, expected := listTableNames(t, both), []string{"Road: Ambush d4", "Road: Rain d4"}
	if !slices.Equal(actual, expected) {
		t.Errorf("got %q, expected %q", actual, expected)
	}
	for id := range readPack[rollTable](t, alone, tablePack, "!tables!") {
		if actual := readPack[rollTable](t, both, tablePack, "!tables!")[id].Name; actual != "Road: Ambush d4" {
			t.Errorf("the ambush table's id passed to %q", actual)
		}
	}
}

func TestBooksNamedInOtherScriptsGetIDsOfTheirOwn(t *testing.T) {
	valid, seen := regexp.MustCompile(`^[a-z0-9][a-z0-9-]*$`), map[string]bool{}
	for _, name := range []string{"Игра 2", "Мир 2", "2", "Игра", "戦闘", "🎲"} {
		id := getModuleID(design.NewDefault(&doc.Book{Name: name}))
		if seen[id] || !valid.MatchString(id) {
			t.Errorf("%s has the id %q", name, id)
		}
		seen[id] = true
	}
}

func TestResultIncludesItsFootnotes(t *testing.T) {
	book := compileBook(t, "Roll.[^a]\n\n| d4 | Wound |\n|---|---|\n| 1–2 | Bruise |\n| 3–4 | Limp[^b] |\n\n"+
		"[^a]: Once.\n[^b]: Half speed.\n")
	var actual []string
	for _, result := range readPack[tableResult](t, book, tablePack, "!tables.results!") {
		actual = append(actual, strings.ReplaceAll(result.Text, "\n", ""))
	}
	expected := []string{"Bruise", `Limp<sup>2</sup><hr /><ol class="notes"><li value="2"><p>Half speed.</p></li></ol>`}
	if slices.Sort(actual); !slices.Equal(actual, expected) {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

func TestRightToLeftPage(t *testing.T) {
	book := compileBook(t, "קרב")
	book.Lang = "he"
	if actual := readFirstPage(t, book); !strings.HasPrefix(actual, `<div class="rulebook-page" dir="rtl">`) {
		t.Errorf("got %s", actual)
	}
}

func TestIDsSurviveEdits(t *testing.T) {
	before := compileBook(t, "# One", readTables)
	after := compileBook(t, "# Renamed\n\n|d2|X|\n|-|-|\n|1|a|\n|2|b|", strings.Replace(readTables, "Curt", "Rude", 1),
		"# New")
	for _, name := range []string{journalPack, tablePack} {
		kept := readPack[recordHeader](t, after, name, "")
		for key := range maps.Keys(readPack[recordHeader](t, before, name, "")) {
			if _, ok := kept[key]; !ok {
				t.Errorf("%s is gone", key)
			}
		}
	}
}

func TestEqualBooksGiveEqualBytes(t *testing.T) {
	long := strings.Repeat("Some words. ", 500_000)
	if !reflect.DeepEqual(mustWrite(t, compileBook(t, readTables, long)),
		mustWrite(t, compileBook(t, readTables, long))) {
		t.Error("two builds differ")
	}
}

func TestArchiveContainsModuleAndImages(t *testing.T) {
	book := compileBook(t, "![A dot](dot.png)\n\n<!-- plot bars -->\n|x|y|\n|-|-|\n|1|2|")
	files := mustWrite(t, book)
	zipped := files[len(files)-1]
	archive, err := zip.NewReader(bytes.NewReader(zipped.Data), int64(len(zipped.Data)))
	if err != nil || zipped.Path != "my-game-foundry.zip" {
		t.Fatalf("%s: %v", zipped.Path, err)
	}
	for _, file := range files[:len(files)-1] {
		if data, err := fs.ReadFile(archive, strings.Replace(file.Path, "foundry", "my-game", 1)); err != nil ||
			!bytes.Equal(data, file.Data) {
			t.Errorf("%s differs in the zip: %v", file.Path, err)
		}
	}
	for _, p := range readPack[page](t, book, journalPack, "!journal.pages!") {
		images := regexp.MustCompile(`src="modules/([^"]+)"`).FindAllStringSubmatch(p.Text.Content, -1)
		if len(images) != 2 {
			t.Errorf("want a picture and a plot in %s", p.Text.Content)
		}
		for _, imagePath := range images {
			if _, err := fs.Stat(archive, imagePath[1]); err != nil {
				t.Error(err)
			}
		}
	}
}
