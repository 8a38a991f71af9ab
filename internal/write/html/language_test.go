package html_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"rulebook/internal/testenv/browser"
)

func openWithSettings(t *testing.T, settings, markdown string) *browser.Tab {
	t.Helper()
	url := buildSite(t, writeProject(t, "book.toml", "title = 'T'\n"+settings, "a.md", markdown)).fileURL(t) + "a.html"
	tab := browser.Open(t)
	tab.Navigate(url)
	return tab
}

func TestControlsAreTranslated(t *testing.T) {
	t.Parallel()
	tab := openWithSettings(t, "lang = 'ru'\n[words]\nclose = '<Прочь>'",
		"# Бой\n\n1d6 меч\n\n"+strings.Repeat("## Меч\n\nщит\n\n", 2)+strings.Repeat("## Лук\n\nщит\n\n", 3))
	expectStrings(t, "controls", tab.ListTexts(".skip, .open-search, .close-search"), "Перейти к тексту", "Поиск",
		"<Прочь>")
	stubRandom(tab, 0)
	tab.Click(".dice")
	expectStrings(t, "a mean", tab.ListTexts(".card .range span")[1:2], "в среднем 3,5")
	expectTrue(t, tab, `document.querySelector(".chances").textContent.includes("100\u00a0%")`)
	for query, expected := range map[string]string{"1d6": "1 результат", "лук": "3 результата",
		"щит": "5 результатов"} {
		tab.Click(".open-search")
		tab.RunScript(`document.querySelector("dialog input").value = ""`)
		tab.TypeKeys(query)
		tab.WaitUntil(`document.querySelector(".search-status").textContent === "` + expected + `"`)
		tab.TypeKeys(kb.Escape)
	}
}

func TestRightToLeftBook(t *testing.T) {
	t.Parallel()
	const chapter = "# קרב\n\nנזק −30 או −1d6 או `a + b;` ועוד\n\n| d4 | תוצאה |\n|---|---|\n| 1–2 | א |\n| 3–4 | ב |\n"
	tab := openWithSettings(t, "lang = 'he'", chapter)
	expectTrue(t, tab, `["table", ".card", ".roll-result", `+
		`".search-status"].every((s) => document.querySelector(s).matches(":dir(rtl)"))`)
	expectTrue(t, tab, `document.querySelector(".contents").getBoundingClientRect().left > 640 && `+
		`document.querySelector("code").matches(":dir(ltr)")`)
	expectTrue(t, tab, `[document.querySelector("article p"), `+
		`document.querySelector(".dice")].every(({firstChild: text}) => {
		const left = (at) => { const range = new Range(); range.setStart(text, at); range.setEnd(text, at + 1);
			return range.getBoundingClientRect().left; };
		const sign = text.data.indexOf("−");
		return left(sign) < left(sign + 1);
	})`)

	// Persian has no catalog, so the controls are English and have lang="en".
	tab = openWithSettings(t, "lang = 'fa'", chapter)
	expectTrue(t, tab, `[".card", ".search-status"].every((s) => `+
		`document.querySelector(s).matches(":dir(ltr):lang(en)"))`)
}
