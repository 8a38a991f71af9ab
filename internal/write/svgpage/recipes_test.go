package svgpage_test

import (
	"math"
	"os"
	"regexp"
	"strings"
	"testing"

	"rulebook/internal/app/build/buildtest"
	"rulebook/internal/project/design"
	"rulebook/internal/testenv"
	"rulebook/internal/typeset"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/style"
)

const recipeArtwork = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 148 210">
	<rect width="148" height="210" fill="wheat"/><circle cx="35" cy="67" r="15" fill="white"/></svg>`

// layOutRecipe builds the section of docs/recipes.md with the given title, which must give no diagnostics.
func layOutRecipe(t *testing.T, title string) *frame.Document {
	t.Helper()
	manual, err := os.ReadFile(testenv.GetRoot(t) + "/docs/recipes.md")
	requireNoError(t, err)
	_, section, _ := strings.Cut(string(manual), "\n## "+title+"\n")
	findCode := func(text, language string) string {
		return regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindStringSubmatch(text)[1]
	}
	directory := t.TempDir()
	testenv.WriteFiles(t, directory, map[string]string{
		"book.toml": findCode(string(manual), "toml"), "book.css": findCode(section, "css"),
		"a.md": findCode(section, "markdown"), "art/eel.svg": recipeArtwork, "art/sheet.svg": recipeArtwork,
	})
	book := buildtest.Compile(t, directory, nil).Doc
	typesetter, diagnostics := typeset.New(book)
	pages, layoutDiagnostics := typesetter.LayoutPages(book.Documents[0], false)
	if diagnostics.Add(append(layoutDiagnostics, style.CheckStylesheet(book.Look)...)...); len(diagnostics) > 0 {
		t.Fatal(diagnostics)
	}
	return pages
}

// collectItems returns the items of type T on page, including those in groups.
func collectItems[T frame.Item](page *frame.Page) (items []T) {
	for item := range frame.AllItems(page.Items) {
		if typed, ok := item.(T); ok {
			items = append(items, typed)
		}
	}
	return items
}

func TestStatBlockRecipe(t *testing.T) {
	t.Parallel()
	pages := layOutRecipe(t, "A stat block on a grid")
	page, runs := pages.Pages[len(pages.Pages)-1], map[string]frame.Text{}
	for _, run := range collectItems[frame.Text](page) {
		runs[strings.TrimSpace(run.Text)] = run
	}
	if runs["STR"].Y != runs["HP"].Y || runs["14"].Y <= runs["STR"].Y || runs["Bite."].Y <= runs["14"].Y {
		t.Errorf("the baselines of STR, HP, 14 and Bite are %g, %g, %g and %g",
			runs["STR"].Y, runs["HP"].Y, runs["14"].Y, runs["Bite."].Y)
	}
	portrait := collectItems[frame.Image](page)[0]
	if portrait.X < runs["HP"].X || portrait.Y > runs["Belfry eel"].Y ||
		math.Abs(portrait.Width-25*design.Millimeter) > 0.1 {
		t.Errorf("the portrait is at %v", portrait.Box)
	}
}

func TestSheetOverArtworkRecipe(t *testing.T) {
	t.Parallel()
	pages := layOutRecipe(t, "A character sheet over artwork")
	page := pages.Pages[len(pages.Pages)-1]
	fields, images := collectItems[frame.Field](page), collectItems[frame.Image](page)
	if len(fields) != 3 || len(images) != 1 || images[0].Width < page.Width {
		t.Fatalf("the page has the fields %v and the images %v", fields, images)
	}
	strength := frame.Scale(1/design.Millimeter, 1/design.Millimeter).Bounds(fields[1].Box)
	if math.Abs(strength.X-20)+math.Abs(strength.Y-55)+math.Abs(strength.Width-30) > 0.1 || strength.Height < 20 {
		t.Errorf("the STR field is at %v mm", strength)
	}
}

func TestThumbTabRecipe(t *testing.T) {
	t.Parallel()
	tabs := map[string]frame.Point{}
	for _, page := range layOutRecipe(t, "Thumb tabs").Pages {
		for _, group := range collectItems[frame.Group](page) {
			if run, ok := group.Items[0].(frame.Text); ok && group.Transform.A == 0 {
				tabs[run.Text] = group.Transform.Apply(frame.Point{X: run.X, Y: run.Y})
				if x := tabs[run.Text].X; min(x, page.Width-x) > 12*design.Millimeter {
					t.Errorf("the tab %q is at x = %g", run.Text, x)
				}
			}
		}
	}
	if len(tabs) != 2 || tabs["Magic"].Y < tabs["Combat"].Y+100 {
		t.Errorf("the tabs are %v", tabs)
	}
}
