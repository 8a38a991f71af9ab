package foundry_test

import (
	"encoding/json"
	"fmt"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"rulebook/internal/app/build"
	"rulebook/internal/app/build/buildtest"
	"rulebook/internal/testenv"
	"rulebook/internal/write"
	"rulebook/internal/write/foundry"
	"rulebook/rules/custodians"
)

// unpackedRecord is a journal or a RollTable, as Foundry's own tool writes it out.
type unpackedRecord struct {
	ID            string `json:"_id"`
	Name, Formula string
	Description   string
	Pages         []struct {
		ID   string `json:"_id"`
		Text struct{ Content string }
	}
	Results []struct {
		Range [2]int
		Text  string
	}
}

func readJSON(t *testing.T, path string, destination any) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, destination)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// unpackCustodians returns the documents of every pack in the manifest, by UUID.
func unpackCustodians(t *testing.T) map[string]unpackedRecord {
	t.Helper()
	node, tool := testenv.RequireProgram(t, "node"),
		testenv.RequireNodeModule(t, "@foundryvtt/foundryvtt-cli/index.mjs")
	book := buildtest.Compile(t, filepath.Join(testenv.GetRoot(t), "content", "custodians"),
		build.Games{"custodians": custodians.Rules()})
	files, diagnostics := foundry.Write(book.Doc, write.Options{})
	if len(diagnostics) > 0 {
		t.Fatal(diagnostics)
	}
	dir := filepath.Join(foundry.Save(t, files), "foundry")
	var manifest struct {
		ID    string
		Packs []struct{ Name, Path, Type string }
	}
	readJSON(t, filepath.Join(dir, "module.json"), &manifest)

	const script = `const [tool, pack, out] = process.argv.slice(1);
		const { pathToFileURL } = await import("node:url");
		await (await import(pathToFileURL(tool))).extractPack(pack, out);`
	documents := map[string]unpackedRecord{}
	for _, pack := range manifest.Packs {
		out := t.TempDir()
		command := exec.Command(node, "--input-type=module", "-e", script, tool, filepath.Join(dir, pack.Path), out)
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("unpacking %s: %v\n%s", pack.Name, err, output)
		}
		paths, _ := filepath.Glob(filepath.Join(out, "*.json"))
		for _, path := range paths {
			var d unpackedRecord
			readJSON(t, path, &d)
			documents[strings.Join([]string{"Compendium", manifest.ID, pack.Name, pack.Type, d.ID}, ".")] = d
		}
	}
	return documents
}

func TestFoundrysToolUnpacksTheCustodians(t *testing.T) {
	documents := unpackCustodians(t)
	t.Run("links resolve", func(t *testing.T) { checkLinks(t, documents) })
	t.Run("wounds", func(t *testing.T) {
		checkTable(t, documents, "wound table", custodians.WoundDie, func(roll int) (string, error) {
			wound, err := custodians.WoundFor(roll)
			return wound.Name + "Effect: " + wound.Description(), err
		})
	})
	for column, locate := range map[string]func(int) (custodians.Location, error){
		"Melee d20": custodians.MeleeLocation, "Ranged d20": custodians.RangedLocation,
	} {
		t.Run(column, func(t *testing.T) {
			checkTable(t, documents, column, custodians.LocationDie, func(roll int) (string, error) {
				location, err := locate(roll)
				return location.Name, err
			})
		})
	}
}

func checkLinks(t *testing.T, documents map[string]unpackedRecord) {
	locations, all := map[string]bool{}, ""
	for uuid, d := range documents {
		locations[uuid], all = true, all+d.Description
		for _, page := range d.Pages {
			pageUUID := uuid + ".JournalEntryPage." + page.ID
			locations[pageUUID], all = true, all+page.Text.Content
			for _, heading := range regexp.MustCompile(`<h\d id="([^"]+)"`).FindAllStringSubmatch(page.Text.Content,
				-1) {
				locations[pageUUID+"#"+heading[1]] = true
			}
		}
		for _, result := range d.Results {
			all += result.Text
		}
	}
	links := regexp.MustCompile(`@UUID\[([^\]]*)\]`).FindAllStringSubmatch(all, -1)
	if len(links) < 20 {
		t.Errorf("only %d links", len(links))
	}
	for _, link := range links {
		if !locations[link[1]] {
			t.Errorf("%s leads nowhere", link[0])
		}
	}
}

// checkTable expects one table whose name ends so, in which each roll draws
// one result, starting with what the rules give.
func checkTable(t *testing.T, documents map[string]unpackedRecord, name string, sides int,
	rule func(roll int) (string, error)) {
	var tables []unpackedRecord
	for _, d := range documents {
		if strings.HasSuffix(d.Name, name) {
			tables = append(tables, d)
		}
	}
	if len(tables) != 1 || tables[0].Formula != fmt.Sprint("1d", sides) {
		t.Fatalf("want one d%d table, got %+v", sides, tables)
	}
	markup := regexp.MustCompile(`<[^>]*>|(?:\[\[.*?\]\]|@UUID\[.*?\])\{(.*?)\}`)
	for roll := 1; roll <= sides; roll++ {
		var drawn []string
		for _, result := range tables[0].Results {
			if result.Range[0] <= roll && roll <= result.Range[1] {
				drawn = append(drawn, html.UnescapeString(markup.ReplaceAllString(result.Text, "$1")))
			}
		}
		expected, err := rule(roll)
		if err != nil || len(drawn) != 1 || !strings.HasPrefix(strings.ToLower(drawn[0]), strings.ToLower(expected)) {
			t.Errorf("%d draws %q, expected %q (%v)", roll, drawn, expected, err)
		}
	}
}
