package main

import (
	"archive/zip"
	"compress/zlib"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rulebook/internal/testenv"
)

// Each secret of the book in testdata/secrets holds a word that starts with
// this, in its text or in a name, or the number 7391.
var secretWordPattern = regexp.MustCompile(`(?i)xyzzy[a-z]*|\b7391\b`)

func chdirToSecretBook(t *testing.T) {
	t.Helper()
	directory := filepath.Join(t.TempDir(), "vault")
	must(t, os.CopyFS(directory, os.DirFS(filepath.Join(testenv.GetRoot(t), "testdata", "secrets"))))
	t.Chdir(directory)
}

func runCommandLine(t *testing.T, expected int, line string) (output string) {
	t.Helper()
	stdout, stderr, code := runArgs(t, strings.Fields(line)...)
	if code != expected {
		t.Fatalf("%s: exit %d\n%s", line, code, stderr)
	}
	return stdout + stderr
}

func replaceInFile(t *testing.T, file, old, replacement string) {
	t.Helper()
	text := readFile(t, file)
	if !strings.Contains(text, old) {
		t.Fatalf("%s does not hold %q", file, old)
	}
	must(t, os.WriteFile(file, []byte(strings.ReplaceAll(text, old, replacement)), 0o666))
}

// extractAllContent returns all that can be read from each file under dir: its name, its
// bytes, what an archive holds, and a PDF's streams and text.
func extractAllContent(t *testing.T, directory string) map[string]string {
	t.Helper()
	files := readTree(t, directory)
	for path, data := range files {
		all := path + "\n" + data
		if archive, err := zip.NewReader(strings.NewReader(data), int64(len(data))); err == nil {
			for _, file := range archive.File {
				inner, err := fs.ReadFile(archive, file.Name)
				must(t, err)
				all += file.Name + "\n" + string(inner)
			}
		}
		if filepath.Ext(path) == ".pdf" {
			for _, stream := range strings.Split(data, "stream\n")[1:] {
				if r, err := zlib.NewReader(strings.NewReader(stream)); err == nil {
					inflated, _ := io.ReadAll(r) // The data before an error is still searched.
					all += string(inflated)
				}
			}
			// A PDF's strings may be UTF-16, and numbers abound in its structure.
			all = strings.NewReplacer("\x00", "", "7391", "", "00780079007A007A0079", "xyzzy", "00780079007a007a0079",
				"xyzzy").Replace(all) + extractPDFText(t, directory, path)
		}
		files[path] = all
	}
	return files
}

func assertNoMatch(t *testing.T, directory string, word *regexp.Regexp) {
	t.Helper()
	for path, text := range extractAllContent(t, directory) {
		if found := word.FindAllString(text, 5); found != nil {
			t.Errorf("%s leaks %v", filepath.Join(directory, path), found)
		}
	}
}

func TestPlayersGetNoSecretInAnyFile(t *testing.T) {
	chdirToSecretBook(t)
	if output := runCommandLine(t, 0, "build --format "+allFormats); !strings.Contains(output,
		"(the edition with secrets)") {
		t.Errorf("got %s", output)
	}
	assertNoMatch(t, "out", secretWordPattern)
	full := extractAllContent(t, "out-private/vault")
	source := strings.NewReplacer("xyzzychapter.md", "", "xyzzyletter.txt", "").Replace(readFile(t, "town.md"))
	for _, path := range []string{"rulebook.md", "rulebook.epub", "town.html", "foundry/packs/gm-journals/000001.log"} {
		for _, word := range append(secretWordPattern.FindAllString(source, -1), "7391", "Secret") {
			if !strings.Contains(strings.ToLower(full[path]), strings.ToLower(word)) {
				t.Errorf("the full build's %s lacks %s", path, word)
			}
		}
	}
	if !slices.ContainsFunc(slices.Collect(maps.Keys(full)), func(path string) bool {
		return strings.Contains(path, "xyzzyletter")
	}) {
		t.Error("the full build lacks the handout")
	}
	if pdf := full["rulebook.pdf"]; !strings.Contains(pdf, "xyzzyspan") || !strings.Contains(pdf, "Secret") {
		t.Error("the search cannot find the full PDF's secrets")
	}
	assertNoMatch(t, "out-private/vault/foundry/packs/journals", secretWordPattern)
	assertNoMatch(t, "out-private/vault/foundry/packs/tables", secretWordPattern)
	closed := regexp.MustCompile(`"name": "gm-\w+",[^}]*"PLAYER": "NONE",\s*"TRUSTED": "NONE"`)
	if len(closed.FindAllString(full["foundry/module.json"], -1)) != 2 {
		t.Errorf("the GM's packs are open:\n%s", full["foundry/module.json"])
	}

	// The text has no trace of the removed secrets.
	actual := readTree(t, "out/vault")
	for _, expected := range []string{
		"# The town\n\nThe toll is 5 crowns. The mayor is honest.[^1]\n", "Horses pay double at the gate",
		"See the cellar, the past, the notes and the inn.", "- Bread\n\n## The inn\n\n- Ale\n\n", "[^1]: So they say.",
		"3 figures",
	} {
		if !strings.Contains(actual["rulebook.md"], expected) {
			t.Errorf("no %q in\n%s", expected, actual["rulebook.md"])
		}
	}

	// Nor does any byte, of a stamp or a hash, depend on one.
	replaceInFile(t, "rules.mjs", "7391", "12")
	replaceInFile(t, "town.md", "xyzzyspan", "plugh {{ toll }}")
	replaceInFile(t, "town.md", "xyzzyname", "plugh")
	runCommandLine(t, 0, "build --players --out again --format "+allFormats)
	assertEqualTrees(t, "again/vault", "out/vault")
	if _, err := os.Stat("again-private"); err == nil {
		t.Error("--players wrote a private directory")
	}
}

func TestNoEarlierFileOutlivesANewSecret(t *testing.T) {
	const config = "title = 'T'\n[[document]]\nname = 'a'\nchapters = 'a*.md'\n" +
		"[[document]]\nname = 'b'\nchapters = 'b.md'\n"
	edits := map[string][3]string{
		"span":     {"a2.md", "xyzzyword", "[xyzzyword]{.secret}"},
		"comment":  {"a2.md", "xyzzyword", "<!-- xyzzyword -->"},
		"draft":    {"a2.md", "# Two", "---\ndraft: true\n---\n# Two"},
		"negation": {"book.toml", "'a*.md'", "['a*.md', '!a2.md']"},
		"secret":   {"book.toml", "name = 'a'", "name = 'a'\nsecret = true"},
		"sold":     {"book.toml", "name = 'a'", "name = 'a'\nsite = false"},
	}
	for name, change := range edits {
		for _, flags := range []string{"--format md", "--document b --format md,html", "--document a --format epub"} {
			t.Run(name+" "+flags, func(t *testing.T) {
				t.Chdir(t.TempDir())
				testenv.WriteFiles(t, ".", map[string]string{
					"book.toml": config, "a1.md": "# One\n", "a2.md": "# Two\n\nSay xyzzyword.\n", "b.md": "# B\n",
				})
				runCommandLine(t, 0, "build --format md,html,epub,foundry")
				replaceInFile(t, change[0], change[1], change[2])
				if output := runCommandLine(t, 0, "build "+flags); !strings.Contains(output,
					"the earlier foundry files in") {
					t.Errorf("got %s", output)
				}
				assertNoMatch(t, "out", secretWordPattern)
			})
		}
	}
}

func TestAFullEditionFromAnEarlierReleaseIsRemoved(t *testing.T) {
	chdirToSecretBook(t)
	testenv.WriteFiles(t, "out/vault", map[string]string{
		"rulebook.epub": "xyzzy", ".rulebook/files.json": `{"epub": ["rulebook.epub"]}`,
	})
	runCommandLine(t, 0, "build --format md")
	assertNoMatch(t, "out", secretWordPattern)
	testenv.WriteFiles(t, "out/vault", map[string]string{".rulebook/files.json": "{"})
	if output := runCommandLine(t, 1, "build --format md"); !strings.Contains(output,
		"files that are now private may remain") {
		t.Errorf("got %s", output)
	}
}

func TestErrataForPlayers(t *testing.T) {
	chdirToSecretBook(t)
	runCommandLine(t, 0, "check --update")
	replaceInFile(t, "rules.mjs", "7391", "7392")
	replaceInFile(t, "rules.mjs", "toll = 5", "toll = 6")
	replaceInFile(t, "rules.mjs", "n * 2", "n * 3")
	replaceInFile(t, "town.md", "The xyzzyblock holds {{ hoard }} crowns.", "Nothing.")
	replaceInFile(t, "town.md", "A bed is {{ bed }} crowns.", "[A bed is {{ bed }} crowns.]{.secret}")
	must(t, os.CopyFS("../old", os.DirFS("golden")))
	if errata := runCommandLine(t, 0, "errata ../old --players"); strings.Contains(errata, "Horses pay double") {
		t.Errorf("players are told an unconfirmed sentence:\n%s", errata)
	}
	runCommandLine(t, 0, "check --update --confirm all")
	if all := runCommandLine(t, 0, "errata ../old"); !strings.Contains(all, "was 7391, now 7392") {
		t.Errorf("the GM is told\n%s", all)
	}
	errata := runCommandLine(t, 0, "errata ../old --players")
	if !strings.Contains(errata, "was 5, now 6") || !strings.Contains(errata, "Horses pay double") ||
		secretWordPattern.MatchString(errata) || strings.Contains(errata, "7392") || strings.Contains(errata, "bed") {
		t.Errorf("players are told\n%s", errata)
	}
	must(t, os.RemoveAll("../old/vault/players"))
	runCommandLine(t, 1, "errata ../old --players")
}

func TestAMistypedSecretStopsTheBuild(t *testing.T) {
	chdirToSecretBook(t)
	for _, typo := range []string{
		"[x] {.secret} y", "- x {.secret}", "::: secert\nx\n:::", "[x]{.secrets}", "<secret>x</secret>",
		"y <span class=secret>x\n\nx</span>", "---\nsecret:true\n---\nx",
	} {
		must(t, os.WriteFile("screen.md", []byte("# Prices\n\n"+typo+"\n"), 0o666))
		if output := runCommandLine(t, 1, "build --format md"); !strings.Contains(output,
			"]{.secret} within a paragraph") {
			t.Errorf("%q: got %s", typo, output)
		}
		runCommandLine(t, 1, "build --format md --players")
	}
}

func TestASecretPartHidesItsChapters(t *testing.T) {
	t.Chdir(t.TempDir())
	testenv.WriteFiles(t, "notes", map[string]string{
		"1.md": "---\nclass: part\nsecret: 1\n---\n# Xyzzyplot\n", "2.md": "# Xyzzyvault\n",
		"3.md": "Xyzzyloose text.\n",
		"4.md": "# Play {.part}\n\n# Open one\n\n# Xyzzyend {.part .secret}\n\n# Xyzzytwist\n", "5.md": "# Xyzzylast\n",
		"6.md": "---\nclass: back\n---\n# Open two\n",
	})
	runCommandLine(t, 0, "build notes --players --format md")
	if text := readFile(t, "out/notes/rulebook.md"); secretWordPattern.MatchString(text) ||
		!strings.Contains(text, "# Open one") || !strings.Contains(text, "# Open two") {
		t.Errorf("players get\n%s", text)
	}
}

func TestOneDocument(t *testing.T) {
	chdirToSecretBook(t)
	runCommandLine(t, 0, "build --out whole --format "+allFormats)
	fullBuild := readTree(t, "whole/vault")
	runCommandLine(t, 0, "build --document screen --format "+allFormats)
	assertNoMatch(t, "out/vault", regexp.MustCompile(`Horses pay|href="rulebook\.|town\.html`))
	for _, path := range []string{"screen.md", "screen.pdf", "screen.epub"} {
		if readFile(t, "out/vault", path) != fullBuild[path] {
			t.Errorf("%s differs from a whole build's", path)
		}
	}
	runCommandLine(t, 0, "build --document screen --out whole --format "+allFormats)
	if !maps.Equal(fullBuild, readTree(t, "whole/vault")) {
		t.Error("building one document changed the others' files")
	}
	if output := runCommandLine(t, 1, "build --document scren"); !strings.Contains(output, "the documents are") {
		t.Errorf("got %s", output)
	}
}

func TestAPaidDocumentIsNotInTheOutputFolder(t *testing.T) {
	chdirToSecretBook(t)
	runCommandLine(t, 0, "build --format "+allFormats)
	replaceInFile(t, "book.toml", `name = "rulebook"`, "name = \"rulebook\"\nsite = false")
	paid := regexp.MustCompile(`Horses pay|rulebook\.(pdf|epub|md)|town\.html|gate-\w+\.png`)
	runCommandLine(t, 0, "build --format html")
	assertNoMatch(t, "out", paid)
	runCommandLine(t, 0, "build --format "+allFormats)
	assertNoMatch(t, "out", paid)
	private := extractAllContent(t, "out-private/vault")
	for _, path := range []string{"rulebook.pdf", "rulebook.epub", "vault-foundry.zip"} {
		if !strings.Contains(private[path], "Horses pay") {
			t.Errorf("the private %s lacks the book", path)
		}
	}
	if output := runCommandLine(t, 0, "build --format "+allFormats); strings.Contains(output, "warning") {
		t.Errorf("got %s", output)
	}
}

func TestASecretIsKeptWhereMarkupIsFlattened(t *testing.T) {
	chdirToSecretBook(t)
	const imageTag = `<img src="gate.png">`
	marks := []string{
		`<table><tr><th>A</th></tr><tr><td class="Secret">xyzzycell</td></tr><tr ` +
			`class="SECRET"><td>xyzzyrow</td></tr></table>`,
		"``` {.Secret}\nxyzzyfence\n```",
		"![A gate [xyzzyalt]{.secret}](gate.png)",
		`<figure>` + imageTag + `<figcaption class="secret">xyzzycaption</figcaption></figure>`,
		`<figure>` + imageTag + `<figcaption>Ajar <span class="secret">xyzzyspan</span></figcaption></figure>`,
		`<dl><div class="secret"><dt>xyzzyterm</dt><dd>xyzzymeaning</dd></div><dt>Key</dt><dd>Iron</dd></dl>`,
		`<pre><code class="secret">xyzzypre</code></pre>`,
		`Say <code>open <span class="secret">xyzzycode</span></code>.`,
		`<a href="https://example.com">The [xyzzylink](https://example.org){.secret} door</a>`,
	}
	must(t, os.WriteFile("flat.md", []byte("# Flat\n\n"+strings.Join(marks, "\n\n")+"\n"), 0o666))
	runCommandLine(t, 0, "build flat.md --format md --out gm")
	if found := secretWordPattern.FindAllString(readFile(t, "gm-private/flat/rulebook.md"), -1); len(found) != 11 {
		t.Errorf("the full build has only %q", found)
	}
	runCommandLine(t, 0, "build flat.md --players --format md,html,pdf,epub,foundry")
	for path, all := range extractAllContent(t, "out") {
		if found := secretWordPattern.FindAllString(all, -1); found != nil {
			t.Errorf("%s leaks %q", path, found)
		}
	}
	for mark, expected := range map[string]string{
		`<gm class="secret">xyzzy</gm>`:                     "slip.md:1:1: <gm> is not an HTML tag, and hides nothing",
		`<ul><div class="secret"><li>xyzzy</li></div></ul>`: "slip.md:1:5: this <div> is not closed",
		`<b><span class="secret">one</b> xyzzy</span>`:      "slip.md:1:4: this <span> is not closed",
	} {
		must(t, os.WriteFile("slip.md", []byte(mark), 0o666))
		if output := runCommandLine(t, 1, "build slip.md --players"); !strings.Contains(output, expected) {
			t.Errorf("%s gives: %s", mark, output)
		}
	}
}
