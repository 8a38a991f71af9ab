package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"rulebook/internal/numeral"
	"rulebook/internal/testenv"
	"rulebook/internal/testenv/browser"
)

func TestMain(m *testing.M) {
	defer browser.Stop()
	m.Run()
}

var shippedSheets = []struct {
	path   string
	random func(*rand.Rand) sheetCase
	inPDF  bool
}{
	{"custodians/character-sheet", generateAgent, true},
	{"custodians/gm-screen", generateRoll, false},
	{"contractors/timesheet", generateContractor, true},
}

// A window is a Chromium tab or a Firefox window.
type window interface {
	Navigate(address string)
	TypeKeys(keys string)
	EvalStrings(expression string) []string
}

// A form is the fields in a window, which have their names in an attribute.
type form struct {
	window
	attribute string
}

func (f form) selectField(name string) string {
	return fmt.Sprintf("document.querySelector(%q)",
		fmt.Sprintf("[%s=%q]:is(input, textarea, select, output)", f.attribute, name))
}

// fillFields types over each field, and leaves it.
func (f form) fillFields(typed ...[2]string) {
	for _, entry := range typed {
		f.EvalStrings("[" + f.selectField(entry[0]) + "].map((field) => (field.focus(), field.select?.(), ''))")
		f.TypeKeys(entry[1] + "\t")
	}
}

// waitForValues polls the fields until they equal expected, since a PDF's scripts run asynchronously.
func (f form) waitForValues(t *testing.T, expected map[string]string) {
	t.Helper()
	names := slices.Sorted(maps.Keys(expected))
	var fields, mismatches []string
	for _, name := range names {
		fields = append(fields, f.selectField(name))
	}
	for start := time.Now(); time.Since(start) < 20*time.Second; time.Sleep(20 * time.Millisecond) {
		mismatches = nil
		for i, actual := range f.EvalStrings("[" + strings.Join(fields, ", ") + "].map((field) => field.value)") {
			if numeral.ToHyphenMinus(actual) != numeral.ToHyphenMinus(expected[names[i]]) {
				mismatches = append(mismatches,
					fmt.Sprintf("%s is %q, expected %q", names[i], actual, expected[names[i]]))
			}
		}
		if mismatches == nil {
			return
		}
	}
	t.Fatal(strings.Join(mismatches, "\n"))
}

// openPDF shows a file under dir in pdf.js.
func openPDF(t *testing.T, directory, query string) (*browser.Tab, form) {
	t.Helper()
	mux := http.NewServeMux()
	mux.Handle("/pdfjs/",
		http.StripPrefix("/pdfjs/", http.FileServer(http.Dir(testenv.RequireNodeModule(t, "pdfjs-dist")))))
	mux.Handle("/pdfjs.html",
		http.FileServer(http.Dir(filepath.Join(testenv.GetRoot(t), "cmd", "rulebook", "testdata"))))
	mux.Handle("/", http.FileServer(http.Dir(directory)))
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	tab := browser.Open(t)
	tab.Navigate(server.URL + "/pdfjs.html?file=" + query)
	tab.WaitUntil("window.isReady?.()")
	return tab, form{tab, "name"}
}

func assertPDFUA(t *testing.T, files ...string) {
	t.Helper()
	report, _ := exec.Command(testenv.RequireProgram(t, "verapdf"),
		append([]string{"-f", "ua1", "--format", "text", "-v"}, files...)...).Output()
	if strings.Count(string(report), "PASS ") != len(files) {
		t.Errorf("veraPDF says:\n%s", report)
	}
}

func TestShippedSheets(t *testing.T) {
	if testing.Short() {
		t.Skip("needs browsers and veraPDF, which are slow")
	}
	out := t.TempDir()
	if _, stderr, code := runArgs(t, "build", testenv.GetRoot(t), "--out", out, "--format", "html,pdf"); code != 0 {
		t.Fatal(stderr)
	}
	testSite := func(t *testing.T, w window, seed uint64) {
		random, f := rand.New(rand.NewPCG(seed, 16)), form{w, "aria-label"}
		for _, sheet := range shippedSheets {
			address := "file://" + filepath.Join(out, sheet.path+".html")
			var last sheetCase
			w.Navigate(address)
			for range 3 {
				w.EvalStrings("[localStorage.clear()].map(String)")
				w.Navigate(address)
				last = sheet.random(random)
				f.fillFields(last.inputs...)
				f.waitForValues(t, last.expected)
			}
			w.Navigate(address) // The values persist in local storage.
			f.waitForValues(t, last.expected)
		}
	}
	t.Run("Chromium", func(t *testing.T) { testSite(t, browser.Open(t), 1) })
	t.Run("Firefox", func(t *testing.T) { testSite(t, browser.OpenFirefox(t), 2) })

	t.Run("pdf.js", func(t *testing.T) {
		random := rand.New(rand.NewPCG(3, 16))
		for _, sheet := range shippedSheets {
			for i := 0; sheet.inPDF && i < 2; i++ {
				_, f := openPDF(t, out, sheet.path+".pdf")
				character := sheet.random(random)
				f.fillFields(character.inputs...)
				f.waitForValues(t, character.expected)
			}
		}
	})
	t.Run("pdf.js without scripts", func(t *testing.T) {
		_, f := openPDF(t, out, "custodians/character-sheet.pdf&plain")
		f.fillFields([2]string{"CON", "11"}, [2]string{"SIZ", "11"}, [2]string{"Hit points", "11"})
		f.waitForValues(t, map[string]string{"CON": "11", "Hit points": "11", "Major Wound": ""})
	})
	t.Run("veraPDF", func(t *testing.T) {
		assertPDFUA(t, filepath.Join(out, "custodians", "character-sheet.pdf"),
			filepath.Join(out, "contractors", "timesheet.pdf"))
	})
	t.Run("axe-core, a phone and paper", func(t *testing.T) {
		tab := browser.Open(t)
		for _, sheet := range shippedSheets {
			tab.Navigate("file://" + filepath.Join(out, sheet.path+".html"))
			character := sheet.random(rand.New(rand.NewPCG(4, 16)))
			form{tab, "aria-label"}.fillFields(append(character.inputs, [2]string{character.inputs[1][0], "999"})...)
			tab.WaitUntil(`document.querySelector("[aria-invalid]")`)
			tab.Resize(360, 740)
			for theme, rules := range map[string][]string{"dark": {"color-contrast"}, "light": nil} {
				tab.Emulate("screen", theme)
				if found := tab.ListViolations(rules...); len(found) > 0 {
					t.Errorf("%s, %s: %q", sheet.path, theme, found)
				}
			}
			overflowing := tab.EvalStrings(`[...document.querySelectorAll(".table-frame:has(.field)")]
				.filter((f) => f.scrollWidth > f.clientWidth + 1).map((f) => f.innerText)`)
			if len(overflowing) > 0 {
				t.Errorf("%s is too wide for a phone: %q", sheet.path, overflowing)
			}
			tab.Emulate("", "light")
			if pages := strings.Count(string(tab.PrintToPDF()), "/Type /Page\n"); sheet.inPDF && pages != 1 {
				t.Errorf("%s prints on %d pages", sheet.path, pages)
			}
		}
	})
}
