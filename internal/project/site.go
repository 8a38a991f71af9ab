package project

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"rulebook/internal/diag"
	"rulebook/internal/source"
	"rulebook/internal/source/lazy"
	"rulebook/internal/source/metadata"
)

// Tool is another program for which a directory of Markdown was written.
type Tool string

// The tools that are recognized by their configuration files.
const (
	Obsidian Tool = "Obsidian"
	MdBook   Tool = "mdBook"
	MkDocs   Tool = "MkDocs"
	Hugo     Tool = "Hugo"
	Jekyll   Tool = "Jekyll"
)

// site is another tool's project, as its configuration describes it. Its zero value is no site.
type site struct {
	tool  Tool
	title string
	// pageDirectory holds the Markdown, and is relative to the site's directory.
	pageDirectory string
	// navigationOrder lists the pages that come first, relative to pageDirectory.
	navigationOrder []string
	hardBreaks      bool
	// isExcluded reports whether the configuration excludes a file by its path alone, and isUnpublished whether front
	// matter, inherited values included, hides it. Paths are relative to the site's directory. Either may be nil.
	isExcluded, isUnpublished func(file string) bool
}

// siteIndex finds the sites that enclose a file, and caches their configuration.
type siteIndex struct {
	mutex sync.Mutex
	// bookDirectory is as the user named it. Diagnostics print paths that start with it.
	bookDirectory string
	now           time.Time
	// sites and frontMatter are keyed by absolute path.
	sites       map[string]site
	frontMatter map[string]metadata.FrontMatter
	diagnostics diag.List
}

func newSiteIndex(bookDirectory string) *siteIndex {
	return &siteIndex{
		bookDirectory: bookDirectory, now: time.Now(),
		sites: map[string]site{}, frontMatter: map[string]metadata.FrontMatter{},
	}
}

// findSite returns the site whose configuration is in directory. A Rulebook book.toml does not affect the result.
func (x *siteIndex) findSite(directory string) site {
	directory = makeAbsolute(directory)
	s, found := x.sites[directory]
	if !found {
		for _, read := range []func(*siteFiles) site{readMkDocsSite, readHugoSite, readJekyllSite, readMdBookSite} {
			if s = read(&siteFiles{index: x, directory: directory}); s.tool != "" {
				break
			}
		}
		x.sites[directory] = s
	}
	return s
}

// findBookSite returns the site that is built when the user names directory. A Rulebook book.toml takes precedence.
func (x *siteIndex) findBookSite(directory string) site {
	if IsConfigured(directory) && readMdBookConfig(&siteFiles{index: x, directory: makeAbsolute(directory)}) == nil {
		return site{}
	}
	if s := x.findSite(directory); isDir(filepath.Join(directory, s.pageDirectory)) {
		return s
	}
	return site{}
}

// isDotfile reports whether any site that encloses file, up to the top of its repository, would not publish it.
func (x *siteIndex) isHidden(file string) bool {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	file = makeAbsolute(file)
	for directory := filepath.Dir(file); ; directory = filepath.Dir(directory) {
		if s := x.findSite(directory); s.tool != "" && !s.excludesDirectory(directory, x.bookDirectory) {
			relativePath, _ := findRelativePath(directory, file)
			if s.isExcluded != nil && s.isExcluded(relativePath) ||
				s.isUnpublished != nil && s.isUnpublished(relativePath) {
				return true
			}
		}
		if directory == filepath.Dir(directory) || exists(filepath.Join(directory, ".git")) {
			return false
		}
	}
}

// excludesDirectory reports whether s excludes all of bookDirectory, which is then built as a separate book.
func (s site) excludesDirectory(siteDirectory, bookDirectory string) bool {
	relativePath, inside := findRelativePath(siteDirectory, makeAbsolute(bookDirectory))
	return inside && relativePath != "." && s.isExcluded != nil && s.isExcluded(relativePath+"/")
}

// findRelativePath returns the slash path from directory to file, and whether file is inside directory.
func findRelativePath(directory, file string) (string, bool) {
	relativePath, err := filepath.Rel(directory, file)
	return filepath.ToSlash(relativePath), err == nil && filepath.IsLocal(relativePath)
}

// cutDirectory returns the slash path file relative to directory, and whether it is inside directory.
func cutDirectory(file, directory string) (string, bool) {
	if directory = path.Clean(directory); directory == "." {
		return file, true
	}
	return strings.CutPrefix(file, directory+"/")
}

// siteFiles reads the files of one site by relative slash path. They may be outside the book's root, as none of their
// text is published.
type siteFiles struct {
	index     *siteIndex
	directory string
}

func (f *siteFiles) resolve(name string) string { return filepath.Join(f.directory, name) }

func (f *siteFiles) exists(name string) bool { return exists(f.resolve(name)) }

// formatPath returns name as diagnostics print it.
func (f *siteFiles) formatPath(name string) string {
	relativePath, _ := findRelativePath(makeAbsolute(f.index.bookDirectory), f.resolve(name))
	return filepath.ToSlash(filepath.Join(f.index.bookDirectory, relativePath))
}

func (f *siteFiles) reportError(name, format string, args ...any) {
	f.index.diagnostics.Errorf(diag.Start(f.formatPath(name)), format, args...)
}

// readText returns nil, with no diagnostic, if the file is missing.
func (f *siteFiles) readText(name string) (*source.File, diag.List) {
	info, err := os.Stat(f.resolve(name))
	if err != nil || !info.Mode().IsRegular() {
		return nil, nil
	}
	position := diag.Start(f.formatPath(name))
	if info.Size() > source.MaxTextSize {
		return nil, diag.List{diag.Errorf(position, "this file is over the limit of %d MB", source.MaxTextSize>>20)}
	}
	data, err := os.ReadFile(f.resolve(name))
	if err != nil {
		return nil, diag.List{diag.From(position, err)}
	}
	return source.Decode(position.File, data)
}

var configFormats = map[string]metadata.Format{
	".toml": metadata.TOML, ".yaml": metadata.YAML, ".yml": metadata.YAML, ".json": metadata.JSON,
}

// readConfig parses the first of names that exists, and returns nil if none does. An invalid file is an error, as the
// unreadable part may hide pages.
func (f *siteFiles) readConfig(names ...string) *metadata.Node {
	for _, name := range names {
		file, diagnostics := f.readText(name)
		if f.index.diagnostics.Add(diagnostics...); file == nil {
			continue
		}
		config, err := metadata.Parse(file.Text, configFormats[path.Ext(name)])
		if err != nil {
			f.index.diagnostics.Errorf(file.Pos(metadata.GetErrorOffset(err)),
				"this file may hide pages, but it is %v", err)
			return &metadata.Node{}
		}
		return config
	}
	return nil
}

// readFrontMatter returns nil for a file that is missing, is not Markdown or has invalid front matter. The last is
// reported when the file is read as a chapter.
func (f *siteFiles) readFrontMatter(name string) *metadata.Node {
	frontMatter, found := f.index.frontMatter[f.resolve(name)]
	if !found && isMarkdown(name) {
		if file, _ := f.readText(name); file != nil {
			frontMatter = parseUnexpandedFrontMatter(file.Text)
		}
		f.index.frontMatter[f.resolve(name)] = frontMatter
	}
	return frontMatter.Root
}

// compilePatterns compiles the regular expressions of the configuration file configName.
func (f *siteFiles) compilePatterns(configName string, expressions []string) (patterns []*regexp.Regexp) {
	for _, expression := range expressions {
		if pattern, err := regexp.Compile(expression); err != nil {
			f.reportError(configName, "the pattern %q may hide pages, but cannot be read: %v", expression, err)
		} else {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

// isHiddenByInheritance reports whether the values that a page inherits make it a draft. An inherited secret key
// hides the page too, as the chapter itself carries no mark.
func isHiddenByInheritance(pageValues, merged *metadata.Node) bool {
	frontMatter := metadata.FrontMatter{Root: merged}
	return frontMatter.IsDraft() || frontMatter.IsSecret() && !metadata.FrontMatter{Root: pageValues}.IsSecret()
}

var (
	dateLayouts = []string{
		"2006-1-2T15:04:05Z07:00", "2006-1-2T15:04:05Z0700", "2006-1-2 15:04:05Z07:00", "2006-1-2 15:04:05 Z07:00",
		"2006-1-2 15:04:05 Z0700", "2006-1-2T15:04:05", "2006-1-2 15:04:05", "2006-1-2 15:04", "2006-1-2", "2006/1/2",
		"06-1-2", "2 Jan 2006", "2 January 2006", "Jan 2, 2006", "January 2, 2006", time.RFC1123, time.RFC1123Z,
	}
	leadingDate = lazy.Regexp(`^\d{4}[-/]\d\d?[-/]\d\d?`)
)

// parseDate reads a front matter date. One with no offset is in the IANA time zone zoneName, or else in UTC.
func parseDate(text, zoneName string) (time.Time, bool) {
	zone, err := time.LoadLocation(zoneName)
	if err != nil {
		zone = time.UTC
	}
	for _, layout := range dateLayouts {
		if date, err := time.ParseInLocation(layout, text, zone); err == nil {
			return date, true
		}
	}
	if day := leadingDate().FindString(text); day != "" && day != text { // The time of day has another layout.
		return parseDate(day, zoneName)
	}
	return time.Time{}, false
}

// applySite applies the configuration of s, or of the enclosing Obsidian vault if s is no site.
func (l *loader) applySite(s site) {
	book, top := l.book, l.book.Dir
	switch {
	case s.tool == "":
		s = findEnclosingVault(top)
	case filepath.IsLocal(s.pageDirectory):
		book.Dir, book.Meta.Title = filepath.Join(top, s.pageDirectory), s.title
	default:
		l.diagnostics.Errorf(book.Pos,
			"the pages of this %s site are in %s, outside its directory; name that directory",
			s.tool, s.pageDirectory)
	}
	l.site = s
	book.Files = &BookDirectory{Root: book.Root, Dir: book.Dir, Tool: s.tool, sites: l.sites}
	book.Files.getNameIndex = sync.OnceValue(func() map[string][]string { return l.indexNames(top) })
}
