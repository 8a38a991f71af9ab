package project

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"rulebook/internal/diag"
	"rulebook/internal/source"
	"rulebook/internal/source/metadata"
)

// CodeNoChapter is the code of a chapter that is missing.
const CodeNoChapter = "no-chapter"

// Chapter is a Markdown file that a document holds.
type Chapter struct {
	// Path is a slash path in NFC, relative to the book's directory.
	Path string
	// File is the path on disk.
	File    string
	NamedAt diag.Pos
}

// A chapterFinder selects and orders the chapters of a book's documents.
type chapterFinder struct {
	*loader
	// mentioned holds the case-folded path of each file that a document includes or excludes.
	mentioned   map[string]bool
	frontMatter map[string]metadata.FrontMatter
	// wikilinkFileCount counts the files that have a [[link]].
	wikilinkFileCount int
}

func (f *chapterFinder) newChapter(relativePath string, namedAt diag.Pos) Chapter {
	file := filepath.Join(f.book.Dir, relativePath)
	if namedAt == (diag.Pos{}) {
		namedAt = diag.Start(filepath.ToSlash(file))
	}
	return Chapter{Path: norm.NFC.String(relativePath), File: file, NamedAt: namedAt}
}

// listMarkdown lists the Markdown files under relativePath, as paths relative to the book's directory.
func (f *chapterFinder) listMarkdown(relativePath string) []string {
	var found []string
	for _, file := range f.listFiles(filepath.Join(f.book.Dir, relativePath)) {
		if isMarkdown(file) {
			found = append(found, path.Join(relativePath, file))
		}
	}
	return found
}

func (f *chapterFinder) listAllChapters(pos diag.Pos) []Chapter {
	var chapters []Chapter
	files := f.listMarkdown(".")
	for _, relativePath := range files {
		f.mentioned[source.FoldName(relativePath)] = true
	}
	for _, relativePath := range f.sortInReadingOrder(slices.Clone(files)) {
		chapters = append(chapters, f.newChapter(relativePath, diag.Pos{}))
	}
	if len(chapters) == 0 && len(files) > 0 {
		f.diagnostics.Add(diag.Errorf(pos,
			"every Markdown file in %s is a draft, or is left out by its tool's settings",
			filepath.ToSlash(f.book.Dir)).WithCode(CodeNoChapter))
	} else if len(chapters) == 0 {
		f.diagnostics.Add(diag.Errorf(pos, "there are no Markdown files (.md or .markdown) in %s",
			filepath.ToSlash(f.book.Dir)).WithCode(CodeNoChapter))
	}
	return chapters
}

// assignDefaultChapters gives every chapter to each document that has no chapters key, except the chapters that only
// more private documents list. tables holds the documents' [[document]] tables.
func (r *configReader) assignDefaultChapters(tables []*configTable) {
	minPrivacy := map[string]int{}
	for _, document := range r.book.Documents {
		for _, chapter := range document.Chapters {
			key := r.identifyFile(chapter.File)
			if privacy, found := minPrivacy[key]; !found || document.privacyLevel() < privacy {
				minPrivacy[key] = document.privacyLevel()
			}
		}
	}
	for i, t := range tables {
		if _, listed := t.values["chapters"]; listed {
			continue
		}
		document := &r.book.Documents[i]
		all := r.chapters.listAllChapters(document.Meta.Pos)
		document.Chapters = slices.DeleteFunc(slices.Clone(all), func(chapter Chapter) bool {
			return minPrivacy[r.identifyFile(chapter.File)] > document.privacyLevel()
		})
		if len(document.Chapters) == 0 && len(all) > 0 {
			r.diagnostics.Errorf(document.Meta.Pos, "every chapter is listed by a document with secret = true or "+
				"site = false; list the chapters of %q that may be published", document.Meta.Name)
		}
	}
}

// identifyFile returns a key that is equal for every path to one file.
func (r *configReader) identifyFile(path string) string {
	resolved, _ := r.book.Root.Resolve(path) // An unreadable chapter is reported when it is read.
	return cmp.Or(resolved, path)
}

// privacyLevel orders documents by their audience: everyone, buyers, then the GM.
func (d *Document) privacyLevel() int {
	switch {
	case d.Secret:
		return 2
	case d.OffSite:
		return 1
	}
	return 0
}

// matchChapters returns the files that patterns match, without duplicates, in order of first match. A pattern that
// starts with ! excludes its files.
func (f *chapterFinder) matchChapters(patterns []locatedString) []Chapter {
	var chapters []Chapter
	seen := map[string]bool{}
	for _, pattern := range patterns {
		matches, err := f.matchPattern(path.Clean(convertBackslashes(pattern.text)))
		if rest, negated := strings.CutPrefix(pattern.text, "!"); negated && len(matches) == 0 {
			if matches, err = f.matchPattern(path.Clean(convertBackslashes(rest))); len(matches) > 0 {
				for _, relativePath := range matches {
					seen[relativePath], f.mentioned[source.FoldName(relativePath)] = true, true
					chapters = slices.DeleteFunc(chapters, func(c Chapter) bool {
						return c.Path == norm.NFC.String(relativePath)
					})
				}
			}
		}
		if err != nil {
			f.diagnostics.Add(diag.From(pattern.pos, err))
		} else if len(matches) == 0 {
			hint := diag.Suggest(pattern.text, f.listMarkdown("."))
			f.diagnostics.Add(
				diag.Errorf(pattern.pos, "no chapter matches %q%s", pattern.text, hint).WithCode(CodeNoChapter))
		}
		for _, relativePath := range matches {
			if !seen[relativePath] {
				seen[relativePath], f.mentioned[source.FoldName(relativePath)] = true, true
				if !f.isDraft(relativePath) {
					chapters = append(chapters, f.newChapter(relativePath, pattern.pos))
				} else if len(matches) == 1 {
					f.diagnostics.Warnf(pattern.pos,
						"the front matter of %s says that it is a draft, so it is left out", relativePath)
				}
			}
		}
	}
	if len(chapters) == 0 && len(seen) > 0 {
		f.diagnostics.Errorf(patterns[0].pos, "these patterns leave the document no chapter")
	}
	return chapters
}

// matchPattern returns the chapters for pattern: a file, a directory, or a glob of *, ? and **. It ignores case,
// Unicode normalization and the choice of .md or .markdown.
func (f *chapterFinder) matchPattern(pattern string) ([]string, error) {
	if path.IsAbs(pattern) || filepath.IsAbs(pattern) {
		return nil, errors.New(pattern + " leads outside the project; give a path relative to book.toml")
	}
	resolved, err := f.book.Root.Resolve(filepath.Join(f.book.Dir, pattern))
	switch {
	case err == nil && isDir(resolved):
		return f.listMarkdown(pattern), nil
	case err == nil && !isMarkdown(pattern):
		return nil, errors.New(pattern + " is not a Markdown file (.md or .markdown)")
	case err == nil:
		return []string{f.findStoredName(pattern)}, nil
	case !isNotExist(err):
		return nil, err
	}
	parts := strings.Split(pattern, "/")
	literalCount := slices.IndexFunc(parts, func(part string) bool { return strings.ContainsAny(part, "*?[") })
	if literalCount < 0 {
		literalCount = len(parts) - 1
	}
	var matches []string
	for _, relativePath := range f.listMarkdown(path.Join(append([]string{"."}, parts[:literalCount]...)...)) {
		// A malformed pattern matches nothing, which is reported.
		if ok, _ := doublestar.Match(escapeGlobBraces(foldChapterPath(pattern)), foldChapterPath(relativePath)); ok {
			matches = append(matches, relativePath)
		}
	}
	return matches, nil
}

// findStoredName returns relativePath with the case and normalization that it has on disk.
func (f *chapterFinder) findStoredName(relativePath string) string {
	siblings := f.listMarkdown(path.Dir(relativePath))
	if !slices.Contains(siblings, relativePath) {
		for _, sibling := range siblings {
			if source.FoldName(sibling) == source.FoldName(relativePath) {
				return sibling
			}
		}
	}
	return relativePath
}

func foldChapterPath(name string) string {
	name = source.FoldName(name)
	if stem, ok := strings.CutSuffix(name, ".markdown"); ok {
		return stem + ".md"
	}
	return name
}

// escapeGlobBraces escapes braces, which a glob would read as {a,b} alternatives.
var escapeGlobBraces = strings.NewReplacer("{", `\{`, "}", `\}`).Replace

// convertBackslashes converts a Windows path to a slash path. It also restores what TOML read as an escape, such as the
// \r of "\rules".
var convertBackslashes = strings.NewReplacer(`\`, "/", "\b", "/b", "\x1b", "/e", "\f", "/f", "\n", "/n", "\r", "/r",
	"\t", "/t").Replace

func isNotExist(err error) bool { return errors.Is(err, fs.ErrNotExist) }
