package html_test

import (
	"path/filepath"
	"strings"
	"testing"

	"rulebook/internal/testenv/browser"
	"rulebook/internal/write"
	"rulebook/internal/write/html"
	"rulebook/templates/theme"
)

func TestUserThemeFilesOverrideAndAdd(t *testing.T) {
	s := buildSite(t, writeProject(t, "book.toml", "title = 'T'", "a.md", "# A",
		"templates/theme/cover.html", "\ufeff<h1>Mine: {{ .Book.Title }}</h1>\r\n{{ template \"credit.html\" }}",
		"templates/theme/credit.html", "<p>Credit</p>",
		"templates/theme/table.css", "table { color: teal }",
		"templates/theme/extra.css", "p { color: navy }",
		"templates/theme/extra.js", "const root = 'mine' // No newline.",
		"templates/theme/icon.svg", "<svg/>",
		"templates/theme/fonts/own.woff2", "font",
		"templates/theme/notes.txt", "private",
	))
	if page := s.text(t, "index.html"); !strings.Contains(page, "\n<h1>Mine: T</h1>\n<p>Credit</p>") {
		t.Errorf("the title page is not the project's:\n%s", page)
	}
	styles := s.text(t, "site/site.css")
	if !strings.Contains(styles, "teal") || strings.Contains(styles, string(theme.ReadFiles()["table.css"])) ||
		!strings.HasSuffix(styles, "p { color: navy }\n\n}\n") {
		t.Error("the styles are not overridden and then added to")
	}
	if !strings.Contains(s.text(t, "site/site.js"), "(() => {\nconst root = 'mine' // No newline.\n\n})();") {
		t.Error("the added script has no scope of its own")
	}
	expectStrings(t, "resources", []string{s.text(t, "site/icon.svg"), s.text(t, "site/fonts/own.woff2")}, "<svg/>",
		"font")
	if s.MapFS["site/notes.txt"] != nil {
		t.Error("a file that no page can use is published")
	}
}

func TestBrokenThemeFiles(t *testing.T) {
	tests := []struct{ name, text, expected string }{
		{"page.html", "<p>\n{{ end }}", "page.html:2:1: unexpected {{end}}"},
		{"page.html", "\n  {{ .Titel }}", "page.html:2:6: at <.Titel>: the field Titel does not exist"},
		{"cover.html", "{{ shout .Title }}", `cover.html:1:1: function "shout" not defined`},
		{"page.html", `{{ template "nav.html" }}`, `page.html:1:13: no such template "nav.html"`},
		{"page.html", `<a href="{{ .Title }}`, "page.html:1:1: the template ends inside a tag, a script or a comment"},
		{"pgae.html", "<p>", `pgae.html:1:1: warning: no template uses this file; did you mean "page.html"?`},
		{"mine.css", "p { color: red }\nh1 {", "mine.css:2:4: this { is never closed"},
		{"mine.css", "p { color: rgb(1 2 3 }", "mine.css:1:22: this } matches no opening bracket"},
		{"base.css", "p {} /* off", "base.css:1:6: this comment is never closed"},
		{"mine.css", "p { content: 'a\n}", "mine.css:1:14: this string or URL is never closed"},
		{"mine.css", "@import 'b.css';", "mine.css:1:1: @import has no effect here"},
		{"roll.js", "let a;\nlet b = ;", "roll.js:2:9: unexpected ;"},
		{"mine.js", "import a from './a.js'", "mine.js:1:1: a theme's module supports only"},
		{"mine.js", "import { make as m } from './dom.js'", "mine.js:1:1: a theme's module supports only"},
		{"mine.js", "import { mace } from './dom.js'", "mine.js:1:1: no built-in module declares the import mace"},
		{"mine.js", "respell()", "mine.js:1:1: the theme no longer has the function respell"},
		{"scheme.js", "const root = 1", "scheme.js:1:1: root is also declared by the theme's dom.js"},
		{"spelling.js", "", "spelling.js:1:1: this file must declare findMatchesWithTypos, " +
			"which the theme's search.js imports"},
	}
	book := compile(t, writeProject(t, "a.md", "# A")).Doc
	book.ThemeDir = "game/templates/theme"
	for _, test := range tests {
		book.Theme = map[string][]byte{test.name: []byte(test.text)}
		files, diagnostics := html.Write(book, write.Options{})
		if len(diagnostics) != 1 || !strings.HasPrefix(diagnostics[0].Error(), "game/templates/theme/"+test.expected) ||
			diagnostics.HasErrors() && files != nil {
			t.Errorf("%s %q: got %d files and\n%swant %s", test.name, test.text, len(files), diagnostics, test.expected)
		}
	}
}

// An author starts an override by copying a file, so each must pass the checks.
func TestEmbeddedFilesPassAsOverrides(t *testing.T) {
	book := compile(t, sampleBook).Doc
	book.Theme = map[string][]byte{}
	for name, file := range theme.ReadFiles() {
		book.Theme[name] = append(file, '\n')
	}
	if _, diagnostics := html.Write(book, write.Options{}); len(diagnostics) > 0 {
		t.Error(diagnostics)
	}
}

func TestEveryEmbeddedFileIsUsed(t *testing.T) {
	s := buildSite(t, sampleBook)
	used := s.text(t, "site/site.css") + s.text(t, "site/site.js") + s.text(t, "worker.js") + s.text(t, "index.html")
	for name, file := range theme.ReadFiles() {
		file, _ = theme.StripModuleSyntax(file)
		if filepath.Ext(name) != ".html" && !strings.Contains(used, string(file)) {
			t.Errorf("%s is in no output", name)
		}
	}
}

func TestClassicScriptsAndModulesRunFromAFile(t *testing.T) {
	t.Parallel()
	s := buildSite(t, writeProject(t, "book.toml", "title = 'T'", "a.md", "# A",
		"templates/theme/scheme.js", `on("click", "button.scheme", () => announce("replaced" + randomBelow(1)));`,
		"templates/theme/classic.js",
		"onContent(() => all('main')[0].append(make('i', {}, say('close') + `\nexport let`)));",
		"templates/theme/module.js", `import {
  createElement, queryAll,
} from "./dom.js";
export const label = "module";
queryAll("main")[0].append(createElement("i", {}, label));`,
		"templates/theme/excerpt.js", `function excerptOf() {} function markTerms() {} function highlightSection() {}`))
	tab := browser.Open(t)
	tab.Navigate(s.fileURL(t) + "a.html")
	tab.Click(".scheme")
	expectStrings(t, "added text", tab.ListTexts("main > i, body > [role=status]"), "module", "Close\nexport let",
		"replaced0")
}

func TestRenamedFunctionsExist(t *testing.T) {
	t.Parallel()
	bundle := buildSite(t, sampleBook).text(t, "site/site.js")
	for released, current := range theme.RenamedFunctions {
		if !strings.Contains(bundle, "function "+current+"(") {
			t.Errorf("%s maps to %s, which is not a function of the bundle", released, current)
		}
	}
}
