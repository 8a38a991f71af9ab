package html_test

import (
	"bytes"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	dom "golang.org/x/net/html"

	"rulebook/internal/app/build"
	"rulebook/internal/app/build/buildtest"
	"rulebook/internal/testenv"
	"rulebook/internal/testenv/browser"
	"rulebook/internal/write"
	"rulebook/rules/custodians"
)

const sampleBook = "testdata/book"

func TestMain(m *testing.M) {
	defer browser.Stop()
	m.Run()
}

// newBuilder returns a builder with the rules of The Custodians and of the sample book, whose constant "long" has the
// given value.
func newBuilder(long int) build.Builder {
	return build.Builder{Games: build.Games{
		"custodians": custodians.Rules(),
		"salt": {
			"long": long, "reach": 4, "curse": "1d4 days and 2d6 coins",
			"fallDice": func(meters int) int { return meters / 3 },
		},
	}}
}

func compile(tb testing.TB, path string) *build.Book {
	tb.Helper()
	return buildtest.Compile(tb, path, newBuilder(-30).Games)
}

func getCustodiansPath(tb testing.TB) string {
	tb.Helper()
	return filepath.Join(testenv.GetRoot(tb), "content", "custodians")
}

// writeProject writes namesAndTexts, which alternates file names and contents, to a new directory and returns its path.
func writeProject(tb testing.TB, namesAndTexts ...string) string {
	tb.Helper()
	files := fstest.MapFS{}
	for pair := range slices.Chunk(namesAndTexts, 2) {
		files[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return site{files}.save(tb)
}

// site is a built site, with its images and its Markdown downloads.
type site struct{ fstest.MapFS }

func render(tb testing.TB, book *build.Book) site {
	tb.Helper()
	formats := []string{"html", "md"}
	byFormat, diagnostics := build.Builder{}.Render(book, formats,
		write.Options{Downloads: build.ListDownloads(book.Doc, formats)})
	if diagnostics.HasErrors() {
		tb.Fatal(diagnostics)
	}
	s := site{fstest.MapFS{}}
	for _, file := range byFormat["html"] {
		if s.MapFS[file.Path] != nil {
			tb.Errorf("%s is written twice", file.Path)
		}
		s.MapFS[file.Path] = &fstest.MapFile{Data: readContent(tb, file)}
	}
	for _, file := range byFormat["md"] {
		s.MapFS[file.Path] = &fstest.MapFile{Data: readContent(tb, file)}
	}
	return s
}

func readContent(tb testing.TB, file write.File) []byte {
	tb.Helper()
	data, err := file.Content()
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func buildSite(tb testing.TB, path string) site {
	tb.Helper()
	return render(tb, compile(tb, path))
}

func (s site) save(tb testing.TB) string {
	tb.Helper()
	dir := filepath.Join(tb.TempDir(), "my book")
	if err := os.CopyFS(dir, s); err != nil {
		tb.Fatal(err)
	}
	return dir
}

// fileURL saves the site and returns its directory's URL, ending in a slash.
func (s site) fileURL(tb testing.TB) string {
	tb.Helper()
	return (&url.URL{Scheme: "file", Path: path.Join("/", filepath.ToSlash(s.save(tb))) + "/"}).String()
}

func (s site) pages() []string {
	names, _ := fs.Glob(s, "*.html")
	return names
}

func (s site) text(tb testing.TB, name string) string {
	tb.Helper()
	data, err := s.ReadFile(name)
	if err != nil {
		tb.Fatalf("%v; the pages are %q", err, s.pages())
	}
	return string(data)
}

func (s site) parse(tb testing.TB, name string) *dom.Node {
	tb.Helper()
	page, err := dom.Parse(bytes.NewBufferString(s.text(tb, name)))
	if err != nil {
		tb.Fatal(err)
	}
	return page
}

func getAttr(n *dom.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

// findElements returns the elements with a tag or, given "[name]", with an attribute.
func findElements(root *dom.Node, description string) (found []*dom.Node) {
	name, isAttr := strings.CutPrefix(strings.TrimSuffix(description, "]"), "[")
	for n := range root.Descendants() {
		if n.Type == dom.ElementNode && (isAttr && getAttr(n, name) != "" || !isAttr && n.Data == name) {
			found = append(found, n)
		}
	}
	return found
}

func getText(n *dom.Node) string {
	var b strings.Builder
	for d := range n.Descendants() {
		if d.Type == dom.TextNode {
			b.WriteString(d.Data)
		}
	}
	return b.String()
}

func mapNodes(nodes []*dom.Node, describe func(*dom.Node) string) []string {
	texts := make([]string, len(nodes))
	for i, n := range nodes {
		texts[i] = describe(n)
	}
	return texts
}

func expectStrings(tb testing.TB, description string, actual []string, expected ...string) {
	tb.Helper()
	if !slices.Equal(actual, expected) {
		tb.Errorf("%s:\n got %q\nexpected %q", description, actual, expected)
	}
}
