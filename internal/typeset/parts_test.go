package typeset_test

import (
	"slices"
	"strings"
	"testing"

	"rulebook/internal/typeset/frame"
)

// listBoundPages names each page by its first word that is read aloud, or else "-".
func listBoundPages(pages []*frame.Page) string {
	var names []string
	for _, page := range pages {
		all := listTexts(page.Items)
		if i := slices.IndexFunc(all, func(text frame.Text) bool { return text.Element != nil }); i >= 0 {
			names = append(names, strings.Fields(all[i].Text)[0])
		} else {
			names = append(names, "-"+joinWords(page))
		}
	}
	return strings.Join(names, " ")
}

func bookOfParts(keys string) files {
	return files{
		"book.toml": "title = 'Salt'\ncover_page = true\ncontents = true\n" + keys,
		"0.md":      "---\nclass: back-cover\n---\nBlurb",
		"1.md":      "# One {.part}",
		"2.md":      "# Road\n\nx\n\n## Posts\n\nx\n\n## Hidden {.unlisted}\n\nx",
		"3.md":      "# Home\n\nx",
		"4.md":      "# Tables {.back}\n\nx",
		"5.md":      "# License {.front}\n\nx",
	}
}

func TestTheOrderOfBinding(t *testing.T) {
	for keys, expected := range map[string]string{
		"":                                  "Salt License Contents One Road Home Tables Blurb",
		"chapters_open = 'run-on'":          "Salt License Contents One Road Blurb",
		"title_page = true\nmirror = true":  "Salt - Salt License Contents - One Road Home Tables - Blurb",
		"chapters_open = 'right'":           "Salt - License - Contents - One - Road - Home - Tables Blurb",
		"title_page = true\nbooklet = true": "Salt Salt License Contents One Road Home Tables - - - Blurb",
	} {
		typesetter, document := openBook(t, bookOfParts(keys))
		if actual := listBoundPages(layoutPages(t, typesetter, document).Pages); actual != expected {
			t.Errorf("%q binds\n%s, want\n%s", keys, actual, expected)
		}
	}
}

func TestChaptersNestUnderTheirPart(t *testing.T) {
	for keys, expected := range map[string]string{
		"":                   "Contents One 4 Road 5 Posts 5 Home 6 Tables 7",
		"contents_depth = 1": "Contents One 4 Road 5 Home 6 Tables 7",
	} {
		typesetter, document := openBook(t, bookOfParts(keys))
		d := layoutPages(t, typesetter, document)
		if actual := joinWords(d.Pages[2]); !strings.HasPrefix(actual, expected) {
			t.Errorf("%q lists %q", keys, actual)
		}
		levels := map[string]int{}
		for _, addMark := range d.Outline {
			levels[addMark.Title] = addMark.Level
		}
		if _, listed := levels["Hidden"]; listed || levels["Road"] <= levels["One"] ||
			levels["Posts"] <= levels["Road"] || levels["Tables"] > levels["One"] {
			t.Errorf("the bookmarks have the levels %v", levels)
		}
	}
}

func TestABackCoverOfTwoPagesIsAnError(t *testing.T) {
	book := bookOfParts("")
	book["0.md"] += prose(40)
	typesetter, document := openBook(t, book)
	if pages, diagnostics := typesetter.LayoutPages(document, false); pages != nil ||
		!strings.HasPrefix(diagnostics.String(), "0.md:1:1: the back cover's text does not fit") {
		t.Errorf("got %q", diagnostics)
	}
}
