package main

import (
	"encoding/json"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rulebook/internal/doc"
	"rulebook/internal/numeral"
	"rulebook/internal/source"
	"rulebook/internal/testenv"
	"rulebook/internal/verify/figure"
	"rulebook/internal/verify/ledger"
	"rulebook/rulebooktest"
)

func TestBooksEqualTheirGoldens(t *testing.T) {
	t.Chdir(testenv.GetRoot(t))
	rulebooktest.Check(t, ".", games...)
}

// The comparison with the goldens must notice a defect in the Markdown writer, although no source has changed.
func TestAnAlteredWriterFailsTheGoldenComparison(t *testing.T) {
	testenv.MarkIntegration(t)
	t.Parallel()
	root, directory := testenv.GetRoot(t), t.TempDir()
	writer := filepath.Join(root, "internal", "write", "md", "md.go")
	altered := strings.Replace(readFile(t, writer), "return w.out.Bytes()",
		`return bytes.ReplaceAll(w.out.Bytes(), []byte(" not "), []byte(" "))`, 1)
	overlay, err := json.Marshal(map[string]any{
		"Replace": map[string]string{writer: filepath.Join(directory, "md.go")},
	})
	must(t, err)
	testenv.WriteFiles(t, directory, map[string]string{"md.go": altered, "overlay.json": string(overlay)})
	executable := testenv.BuildProgram(t, root, "-overlay", filepath.Join(directory, "overlay.json"), "./cmd/rulebook")
	check := exec.CommandContext(t.Context(), executable, "check")
	check.Dir = root
	output, err := check.CombinedOutput()
	difference := regexp.MustCompile(`golden/custodians/rulebook.md:\d+:\d+: this golden differs`)
	if check.ProcessState.ExitCode() != 1 || !difference.Match(output) {
		t.Errorf("check: %v\n%s", err, output)
	}
}

func TestTwoBuildsAreIdentical(t *testing.T) {
	first := buildBook(t, getCustodiansDirectory(t), allFormats)
	t.Chdir(getCustodiansDirectory(t))
	assertEqualTrees(t, buildBook(t, filepath.Join("..", "custodians"), allFormats), first)
	for _, name := range []string{"index.html", "rulebook.md", "rulebook.pdf", "gm-screen.md", "gm-screen.pdf"} {
		if readFile(t, first, name) == "" {
			t.Errorf("%s is empty", name)
		}
	}
}

func readScreenLedger(t *testing.T) []figure.Entry {
	t.Helper()
	root, err := source.OpenRoot(testenv.GetRoot(t))
	must(t, err)
	golden, err := ledger.Load(ledger.NewDirectoryReader(*root, filepath.Join(root.Dir, "golden", "custodians")),
		"gm-screen")
	must(t, err)
	return golden.Figures
}

// listScreenNumbers leaves out the figures that are words.
func listScreenNumbers(t *testing.T) []figure.Entry {
	t.Helper()
	return slices.DeleteFunc(readScreenLedger(t), func(e figure.Entry) bool {
		isOneWord := !strings.Contains(e.Value, " ")
		return e.Branch() != "" || !numeral.HasDigit(e.Value) && !numeral.HasNumberWord(e.Value) &&
			(!isOneWord || !numeral.ContainsNumber(e.Value))
	})
}

func TestEveryNumberOnTheScreenIsComputed(t *testing.T) {
	t.Parallel()
	stdout, stderr, code := runArgs(t, "check", getCustodiansDirectory(t), "--json", "--list", "given,literal,typed")
	if code != 0 {
		t.Fatalf("exit code %d\n%s", code, stderr)
	}
	var report struct {
		Documents []struct {
			Document string
			Total    int
			Numbers  []struct{ Value string }
		}
	}
	must(t, json.Unmarshal([]byte(stdout), &report))
	screen := report.Documents[1]
	if screen.Document != "gm-screen" || screen.Total != len(readScreenLedger(t)) || screen.Total <= 58 {
		t.Errorf("%s has %d figures", screen.Document, screen.Total)
	}
	for _, number := range screen.Numbers {
		if number.Value != "d100" {
			t.Errorf("%s is not from a rule", number.Value)
		}
	}
}

func TestScreenFiguresAreInItsHTML(t *testing.T) {
	t.Parallel()
	page := readFile(t, buildBook(t, getCustodiansDirectory(t), "html"), "gm-screen.html")
	printed := map[[2]string]int{}
	tag := regexp.MustCompile(`<[^>]*>`)
	for _, m := range regexp.MustCompile(`data-call="([^"]*)"[^>]*>(.*?)</span>`).FindAllStringSubmatch(page, -1) {
		printed[[2]string{html.UnescapeString(m[1]), html.UnescapeString(tag.ReplaceAllString(m[2], ""))}]++
	}
	for _, entry := range listScreenNumbers(t) {
		if entry.Origin == doc.Computed {
			printed[[2]string{entry.Call, entry.Value}]--
		}
	}
	for figure, surplus := range printed {
		if surplus != 0 {
			t.Errorf("%q is on the page %+d times more than in the ledger", figure, surplus)
		}
	}
}

// A table's figures must appear in the ledger's order, so that one cell cannot match in place of another. Those in
// prose must appear as often as in the ledger.
func TestScreenFiguresAreInItsPDF(t *testing.T) {
	t.Parallel()
	text := extractPDFText(t, buildBook(t, getCustodiansDirectory(t), "pdf"), "gm-screen.pdf")
	rest, counts := text, map[string]int{}
	for _, entry := range listScreenNumbers(t) {
		value := strings.Join(strings.Fields(entry.Value), " ")
		if counts[value]++; strings.Count(text, value) < counts[value] {
			t.Errorf("%s: %s is missing", entry.Name(), value)
		}
		if entry.InTable() && entry.Row != "heading" {
			at := regexp.MustCompile(`(^|[^\d−+])` + regexp.QuoteMeta(value) + `(\D|$)`).FindStringSubmatchIndex(rest)
			if at == nil {
				t.Fatalf("%s: %s does not follow the figure before it", entry.Name(), value)
			}
			rest = rest[at[4]:]
		}
	}
}

func TestCeylaFollowsFromHerInputs(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ input, value, want string }{
		// DEX 20 gives Reflex 7, which beats her Awareness: base 21, less 0.4 for load, and her die of 4.
		{"dex", "20", "24.6"},
		// A skill of 73 at medium range is a chance of 63, which is special up to 13.
		{"energyWeapon", "73", "63"},
		{"attackRoll", "90", "is not true under the rules"},
	} {
		project := t.TempDir()
		for _, part := range []string{"content", "templates", "golden"} {
			must(t, os.CopyFS(filepath.Join(project, part, "custodians"),
				os.DirFS(filepath.Join(testenv.GetRoot(t), part, "custodians"))))
		}
		book := filepath.Join(project, "content", "custodians")
		chapters, _ := filepath.Glob(filepath.Join(book, "rulebook", "*worked-example.marks.tmpl"))
		input := regexp.MustCompile(`(\$` + c.input + ` := given )\d+`)
		must(t,
			os.WriteFile(chapters[0], []byte(input.ReplaceAllString(readFile(t, chapters[0]), "${1}"+c.value)), 0o666))

		result, stderr, code := runArgs(t, "check", book, "--list", "computed")
		found := regexp.MustCompile(`worked-example.*(computed ` + regexp.QuoteMeta(c.want) + ` \[|” ` + c.want + `)`)
		if code != 1 || !found.MatchString(result+stderr) {
			t.Errorf("with %s %s: exit code %d, expected 1 and an example that says %q", c.input, c.value, code, c.want)
		}
	}
}

func BenchmarkBuildCustodians(b *testing.B) { benchmarkCommand(b, "build", "--out", b.TempDir()) }

func BenchmarkCheckCustodians(b *testing.B) { benchmarkCommand(b, "check") }

// benchmarkCommand times the whole process, start-up included.
func benchmarkCommand(b *testing.B, args ...string) {
	program := testenv.BuildProgram(b, ".")
	for b.Loop() {
		must(b, exec.Command(program, append(args, getCustodiansDirectory(b))...).Run())
	}
}
