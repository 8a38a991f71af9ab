package typeset_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"rulebook/internal/project/design"
	"rulebook/internal/project/look"
	"rulebook/internal/typeset/frame"
)

func newCardBook(keys, css, text string) files {
	return files{
		"book.toml": "title = 'Game'\n[look]\ncss = 'a.css'\n[[document]]\nname = 'cards'\ntitle = 'Set'\nlayout = " +
			"'cards'\n" + keys,
		"a.css": css, "a.md": text,
	}
}

func layoutCards(t *testing.T, book files) *frame.Document {
	t.Helper()
	typesetter, document := openBook(t, book)
	return layoutPages(t, typesetter, document)
}

func TestCardContent(t *testing.T) {
	for text, expected := range map[string]string{
		"# A\n\nx\n\n# B\n\ny":                                            "A x|Set Game|B y|Set Game",
		"# Deck\n\n## A\n\nx\n\n### More\n\ny\n\n---\n\n## B":             "A x More y|Deck Game|B|Deck Game",
		"# One\n\n## A\n\nx\n\n# Two\n\n## B\n\ny":                        "A x|One Game|B y|Two Game",
		"# Deck\n\nShuffle.\n\n## A\n\nx":                                 "Shuffle.|Deck Game|A x|Deck Game",
		"# D\n\n::: back\nAll\n:::\n\n## A\n\n::: back\nOwn\n:::\n\n## B": "A|Own|B|All",
		"::: game-card\nx\n:::\n\n::: game-card\n# A\n\n# B\n:::":         "x|Set Game|A B|Set Game",
		"# A {.game-card}\n\n## Sub\n\nx":                                 "A Sub x|Set Game",
		"# A\n\nx\n\n# B {.secret}\n\ny":                                  "A x|Set Game|B y Secret|Set Game",
	} {
		var actual []string
		for _, page := range layoutCards(t, newCardBook("", "", text)).Pages {
			actual = append(actual, joinWords(page))
		}
		if strings.Join(actual, "|") != expected {
			t.Errorf("%q gives %q, want %q", text, actual, expected)
		}
	}
}

func TestCardSizes(t *testing.T) {
	for keys, expected := range map[string][3]float64{
		"": {180, 252, 2}, "card = 'tarot'\nbacks = false": {198, 342, 1},
		"card = '2x3in'\nlandscape = true": {216, 144, 2},
	} {
		pages := layoutCards(t, newCardBook(keys, "", "# A")).Pages
		if !areClose(pages[0].Width, expected[0]) || !areClose(pages[0].Height, expected[1]) ||
			len(pages) != int(expected[2]) {
			t.Errorf("%q gives %d pages of %g × %g", keys, len(pages), pages[0].Width, pages[0].Height)
		}
	}
}

func TestACardsClassesStyleItButNeverMarkItsBack(t *testing.T) {
	cards := layoutCards(t, newCardBook("", ".game-card.fire p { color: #f00 } .rare { font-size: 20pt !important }",
		"# Deck {.fire}\n\n## A\n\nplain\n\n## B {.rare}\n\nrare\n\n::: {.small}\n## C {.secret}\n\nx\n:::"))
	if plain, rare := findText(t, cards.Pages[0], "plain"),
		findText(t, cards.Pages[2], "rare"); plain.Color != (design.Color{R: 0xff}) || rare.Size != 20 {
		t.Errorf("the deck's class gives %v, and the card's %g pt", plain.Color, rare.Size)
	}
	looks := func(page *frame.Page) string {
		title := findText(t, page, "Deck")
		return fmt.Sprint(joinWords(page), title.X, title.Y, title.Size, title.Color)
	}
	for _, back := range []int{3, 5} {
		if actual, expected := looks(cards.Pages[back]), looks(cards.Pages[1]); actual != expected {
			t.Errorf("one back has %s, and another %s", actual, expected)
		}
	}
}

func TestFullPageImageIsBehindCardText(t *testing.T) {
	book := newCardBook("bleed = '9pt'", "",
		"# A\n\n![Art](a.png){.full-page}\n\nx\n\n::: back\n![Back](a.png){.full-page}\n:::")
	book["a.png"] = encodeImage(t, 198, 270)
	for i, page := range layoutCards(t, book).Pages {
		art := slices.IndexFunc(page.Items, func(item frame.Item) bool {
			image, ok := item.(frame.Image)
			return ok && areClose(image.X, -9) && areClose(image.Height, 270) && image.Element != nil
		})
		if art < 0 || len(listTexts(page.Items[:art])) > 0 || joinWords(page) != []string{"A x", ""}[i] {
			t.Errorf("side %d has %q, and the picture is item %d", i+1, joinWords(page), art)
		}
	}
}

func TestTextThatWillNotFitNamesItsCard(t *testing.T) {
	for text, expected := range map[string]string{
		"# Short\n\nx\n\n# Long\n\n" +
			prose(6): `a.md:5:3: the text of the card "Long" does not fit, by about`,
		"# Long\n\nx\n\n::: back\n" + prose(6) +
			":::": `a.md:5:5: the text of the back of the card "Long" does not fit`,
		"# Deck\n\n::: back\n" + prose(6) +
			":::\n\n## A\n\n## B": `a.md:3:5: the text of the back of the deck "Deck" does not fit`,
		"# Rows\n\n| a |\n|-|\n" + strings.Repeat("| b |\n", 40):         `the card "Rows"`,
		"# Boxed\n\n::: statblock\n" + prose(6) + ":::":                  `the card "Boxed"`,
		"# Noted\n\nx[^1]\n\n[^1]: " + strings.Repeat("long note ", 200): `the card "Noted"`,
	} {
		typesetter, document := openBook(t, newCardBook("", "", text))
		if pages, diagnostics := typesetter.LayoutPages(document, false); pages != nil || len(diagnostics) != 1 ||
			!strings.Contains(diagnostics.String(), expected) {
			t.Errorf("got %q, want %q", diagnostics, expected)
		}
	}
}

func TestAFullCardKeepsInsideItsMarginsInEveryLook(t *testing.T) {
	for _, name := range look.ListNames() {
		book := newCardBook("", "",
			"# Deck\n\n## A card with a long name\n\n"+prose(1)+"| a | b |\n|-|-|\n| c | d |\n\n- e")
		book["book.toml"] = strings.Replace(book["book.toml"], "[look]", fmt.Sprintf("[look]\nstyle = %q", name), 1)
		for _, page := range layoutCards(t, book).Pages {
			for _, text := range listTexts(page.Items) {
				if min(text.X, text.Y-text.Size, page.Width-text.X-text.Width(),
					page.Height-text.Y) < 3*design.Millimeter {
					t.Errorf("%s: %q is at %.0f, %.0f", name, text.Text, text.X, text.Y)
				}
			}
		}
	}
}

func TestEachBackLiesBehindItsFrontBetweenCutMarks(t *testing.T) {
	var text string
	for i := range 9 {
		text += fmt.Sprintf("# Front%d\n\n::: back\n## Back%[1]d\n:::\n\n", i)
	}
	for keys, expected := range map[string][2]int{
		"": {4, 16}, "paper = 'letter'": {4, 16}, "bleed = '3mm'": {4, 24}, "card = 'mini'": {2, 22},
	} {
		typesetter, document := openBook(t, newCardBook(keys, "", text+"# Thrice {copies=3}"))
		cards := layoutPages(t, typesetter, document)
		sheets, card := typesetter.ImposeCards(document, cards), cards.Pages[0]
		var listCuts []float64
		var all string
		for _, item := range sheets.Pages[0].Items {
			if addMark, ok := item.(frame.Polyline); ok {
				listCuts = append(listCuts, addMark.Points[0].X)
			}
		}
		for _, page := range sheets.Pages {
			all += joinWords(page) + " "
		}
		if actual := [2]int{len(sheets.Pages), len(listCuts)}; actual != expected || strings.Count(all, "Thrice") != 3 {
			t.Fatalf("%q gives %v pages and marks, want %v, with %s", keys, actual, expected, all)
		}
		for i := range 6 {
			corner := func(side int, name string) (x, y float64) {
				on, alone := findText(t, sheets.Pages[side], fmt.Sprint(name, i)),
					findText(t, cards.Pages[2*i+side], fmt.Sprint(name, i))
				return on.X - alone.X, on.Y - alone.Y
			}
			x, y := corner(0, "Front")
			if backX, backY := corner(1, "Back"); !areClose(x+card.Width+backX, sheets.Pages[0].Width) ||
				!areClose(y, backY) {
				t.Errorf("%q: card %d is at %.1f, %.1f and its back at %.1f, %.1f", keys, i, x, y, backX, backY)
			}
			for _, edge := range []float64{x, x + card.Width} {
				if !slices.ContainsFunc(listCuts, func(cut float64) bool { return areClose(cut, edge) }) {
					t.Errorf("%q: no mark is at the edge %.1f", keys, edge)
				}
			}
		}
	}
}
