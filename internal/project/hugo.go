package project

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"rulebook/internal/source/metadata"
)

const (
	hugoEnvironment    = "production"
	invalidDateMessage = "%s decides whether this page is published, but %q is not a date such as 2030-01-31"
)

// hugoDateKeys lists the front matter keys that give each date by default, in order of precedence.
var hugoDateKeys = map[string][]string{
	"publishDate": {"publishdate", "pubdate", "published", "date"},
	"expiryDate":  {"expirydate", "unpublishdate"},
}

// hugoSite decides which files Hugo publishes. Its methods take paths relative to the site's directory.
type hugoSite struct {
	files          *siteFiles
	config         *metadata.Node
	pageDirectory  string
	mounts         []hugoMount
	ignorePatterns []*regexp.Regexp
}

// hugoMount maps the directory source to the directory target of Hugo's content tree.
type hugoMount struct {
	source, target, language string
	// filters are globs, of which the first match wins. One that starts with "! " excludes.
	filters []string
}

func readHugoSite(files *siteFiles) site {
	config := readHugoConfig(files)
	if config == nil {
		return site{}
	}
	h := &hugoSite{files: files, config: config, pageDirectory: cmp.Or(config.Get("contentDir").String(), contentDir)}
	h.ignorePatterns = files.compilePatterns(".", config.Get("ignoreFiles").Strings())
	h.readMounts()
	return site{
		tool: Hugo, title: config.Get("title").String(), pageDirectory: h.pageDirectory,
		isExcluded: h.isExcluded, isUnpublished: h.isUnpublished,
	}
}

// readHugoConfig merges the configuration file with the configuration directory. It returns nil for another tool's.
func readHugoConfig(files *siteFiles) (config *metadata.Node) {
	var names []string
	for _, stem := range []string{"hugo", "config"} {
		for _, extension := range []string{".toml", ".yaml", ".yml", ".json"} {
			file, _ := files.readText(stem + extension) // readConfig reports any error.
			// Many programs have a config.toml.
			if stem == "hugo" || file != nil && strings.Contains(strings.ToLower(file.Text), "baseurl") &&
				(extension != ".json" || files.exists(contentDir)) {
				names = append(names, stem+extension)
			}
		}
	}
	config = files.readConfig(names...)
	if config == nil && !files.exists("config/_default") {
		return nil
	}
	for _, directory := range []string{"config/_default", "config/" + hugoEnvironment} {
		// A missing directory sets nothing.
		_ = fs.WalkDir(os.DirFS(files.directory), directory, func(name string, _ fs.DirEntry, _ error) error {
			if configFormats[path.Ext(name)] == "" {
				return nil
			}
			part, key := files.readConfig(name), strings.TrimSuffix(path.Base(name), path.Ext(name))
			if part != nil && key != "hugo" && key != "config" && (len(part.Children) != 1 || part.Get(key) == nil) {
				part.Key = key
				part = &metadata.Node{Kind: metadata.Map, Children: []*metadata.Node{part}}
			}
			config = metadata.Merge(config, part)
			return nil
		})
	}
	return config
}

func (h *hugoSite) readMounts() {
	for _, mount := range h.config.Get("module", "mounts").Items() {
		target, isContent := cutDirectory(path.Clean(mount.Get("target").String())+"/", contentDir)
		if !isContent {
			continue
		}
		var filters []string
		for _, glob := range mount.Get("excludeFiles").Strings() {
			filters = append(filters, "! "+glob)
		}
		h.mounts = append(h.mounts, hugoMount{
			source: mount.Get("source").String(), target: target,
			language: cmp.Or(mount.Get("lang").String(),
				strings.Join(mount.Get("sites", "matrix", "languages").Strings(), ",")),
			filters: slices.Concat(filters, mount.Get("includeFiles").Strings(), mount.Get("files").Strings()),
		})
	}
	if h.mounts != nil {
		return
	}
	usesPageDirectory := len(h.config.Get("languages").Entries()) == 0
	for _, language := range h.config.Get("languages").Entries() {
		if directory := language.Get("contentDir").String(); directory != "" {
			h.mounts = append(h.mounts, hugoMount{source: directory, language: language.Key})
		} else {
			usesPageDirectory = true
		}
	}
	if usesPageDirectory {
		h.mounts = append(h.mounts, hugoMount{source: h.pageDirectory})
	}
}

// findMount returns the first mount that includes file, and the path of file relative to the mount's source.
func (h *hugoSite) findMount(file string) (hugoMount, string, bool) {
	for _, mount := range h.mounts {
		if relativePath, inside := cutDirectory(file, mount.source); inside && mount.includes(relativePath) {
			return mount, relativePath, true
		}
	}
	return hugoMount{}, "", false
}

func (m hugoMount) includes(file string) bool {
	hasInclusion := false
	for _, filter := range m.filters {
		glob, excludes := strings.CutPrefix(filter, "! ")
		hasInclusion = hasInclusion || !excludes
		// Hugo does not enter a directory that is excluded.
		for name := "/" + file; name != "/"; name = path.Dir(name) {
			if matchesGlob("/"+strings.Trim(glob, "/"), withinSegment, name) {
				return !excludes
			} else if !excludes {
				break
			}
		}
	}
	return !hasInclusion
}

// isExcluded applies ignoreFiles, and the rule that a name which starts with # is skipped.
func (h *hugoSite) isExcluded(file string) bool {
	_, inPageDirectory := cutDirectory(file, h.pageDirectory)
	if _, _, mounted := h.findMount(file); !mounted && !inPageDirectory {
		return false
	}
	for name := file; name != "."; name = path.Dir(name) {
		absolutePath := filepath.ToSlash(h.files.directory) + "/" + name
		if strings.HasPrefix(path.Base(name), "#") || matchesAnyPattern(h.ignorePatterns, absolutePath) {
			return true
		}
	}
	return false
}

// isUnpublished applies mounts, languages, page bundles and front matter.
func (h *hugoSite) isUnpublished(file string) bool {
	mount, relativePath, mounted := h.findMount(file)
	if !mounted {
		_, inPageDirectory := cutDirectory(file, h.pageDirectory)
		return inPageDirectory
	}
	stem, language := h.splitLanguage(path.Base(relativePath))
	language = cmp.Or(language, mount.language)
	if h.config.Get("languages", language, "disabled").IsTrue() ||
		slices.Contains(h.config.Get("disableLanguages").Strings(), language) {
		return true
	}
	// The other files of a leaf bundle are its resources. Markdown resources are never pages.
	for directory := relativePath; directory != "."; {
		directory = path.Dir(directory)
		index := h.findIndex(path.Join(mount.source, directory), "index", language)
		if index == "" || stem == "index" && directory == path.Dir(relativePath) {
			continue
		}
		return isMarkdown(file) || h.isWithheld(index, h.resolveValues(mount, index, "page"))
	}
	if !isMarkdown(file) {
		return false
	}
	kind := "page"
	if stem == "_index" && path.Dir(path.Join(mount.target, relativePath)) == "." {
		kind = "home"
	} else if stem == "_index" {
		kind = "section"
	}
	values := h.resolveValues(mount, file, kind)
	render := cmp.Or(values.Get("_build"), values.Get("build")).Get("render")
	return h.isWithheld(file, values) || values.Get("headless").IsTrue() ||
		render.IsFalse() || render.String() == "never" || render.String() == "link" ||
		slices.Contains(h.config.Get("disableKinds").Strings(), kind)
}

// splitLanguage returns the stem and the language of a name such as index.de.md. The language may be "".
func (h *hugoSite) splitLanguage(name string) (stem, language string) {
	name = strings.TrimSuffix(name, path.Ext(name))
	if stem, language, found := strings.CutLast(name, "."); found && h.config.Get("languages", language) != nil {
		return stem, language
	}
	return name, ""
}

// findIndex returns the file in directory that has the stem index or _index, preferring language, or "".
func (h *hugoSite) findIndex(directory, stem, language string) string {
	defaultLanguage := cmp.Or(h.config.Get("defaultContentLanguage").String(), "en")
	for _, name := range []string{stem + "." + language, stem, stem + "." + defaultLanguage} {
		for _, extension := range []string{".md", ".markdown", ".html"} {
			if file := path.Join(directory, name+extension); h.files.exists(file) {
				return file
			}
		}
	}
	return ""
}

// resolveValues returns the front matter of file with the values that it inherits. The nearest cascade wins.
func (h *hugoSite) resolveValues(mount hugoMount, file, kind string) *metadata.Node {
	relativePath, _ := cutDirectory(file, mount.source)
	stem, language := h.splitLanguage(path.Base(file))
	logicalPath := path.Join("/", mount.target, path.Dir(relativePath))
	if stem != "index" && stem != "_index" {
		logicalPath = path.Join(logicalPath, strings.ReplaceAll(stem, " ", "-"))
	}
	var cascades []*metadata.Node
	for directory := relativePath; directory != "."; {
		directory = path.Dir(directory)
		index := h.findIndex(path.Join(mount.source, directory), "_index", language)
		cascades = append(cascades, h.files.readFrontMatter(index).Get("cascade").Items()...)
	}
	language = cmp.Or(language, mount.language, h.config.Get("defaultContentLanguage").String(), "en")
	cascades = slices.Concat(cascades, h.config.Get("languages", language, "cascade").Items(),
		h.config.Get("cascade").Items())
	values := h.files.readFrontMatter(file)
	for _, cascade := range cascades {
		target := cmp.Or(cascade.Get("target"), cascade.Get("_target"))
		matches := func(key, value string) bool {
			return target.Get(key) == nil || matchesGlob(target.Get(key).String(), withinSegment, value)
		}
		if matches("path", logicalPath) && matches("kind", kind) && matches("environment", hugoEnvironment) &&
			matches("lang", language) {
			values = metadata.Merge(metadata.Merge(cascade.Get("params"), cascade), values)
		}
	}
	return values
}

// isWithheld reports whether values make the page file a draft, not yet published, or expired.
func (h *hugoSite) isWithheld(file string, values *metadata.Node) bool {
	publishDate, expiryDate := h.findDate(file, values, "publishDate"), h.findDate(file, values, "expiryDate")
	return isHiddenByInheritance(h.files.readFrontMatter(file), values) ||
		publishDate.After(h.files.index.now) && !h.config.Get("buildFuture").IsTrue() ||
		!expiryDate.IsZero() && expiryDate.Before(h.files.index.now) && !h.config.Get("buildExpired").IsTrue()
}

// findDate returns the date called name, a key of hugoDateKeys, or the zero time if the page has none.
func (h *hugoSite) findDate(file string, values *metadata.Node, name string) time.Time {
	keys := h.config.Get("frontmatter", name).Strings()
	if keys == nil {
		keys = hugoDateKeys[name]
	} else if index := slices.Index(keys, ":default"); index >= 0 {
		keys = slices.Replace(keys, index, index+1, hugoDateKeys[name]...)
	}
	for _, key := range keys {
		text := values.Get(key).String()
		if strings.EqualFold(key, ":filename") {
			text = path.Base(strings.TrimSuffix(file, "/index.md"))
			text = text[:min(len(text), len(time.DateOnly))]
		}
		if date, valid := parseDate(text, h.config.Get("timeZone").String()); valid {
			return date
		}
		if _, isBoolean := values.Get(key).Bool(); values.Get(key).String() != "" && !isBoolean {
			h.files.reportError(file, invalidDateMessage, key, text)
		}
	}
	return time.Time{}
}
