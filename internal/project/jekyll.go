package project

import (
	"cmp"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"rulebook/internal/source/lazy"
	"rulebook/internal/source/metadata"
)

const jekyllPostsDirectory = "_posts"

var (
	jekyllDefaultExcludes = []string{"node_modules", "gemfiles", "vendor/", "404.md"}
	jekyllPostName        = lazy.Regexp(`^(\d{2,4}-\d{1,2}-\d{1,2})-`)
)

// jekyllSite decides which files Jekyll publishes. Its methods take paths relative to sourceDirectory.
type jekyllSite struct {
	files           *siteFiles
	config          *metadata.Node
	sourceDirectory string
	// listRecentPosts returns the posts within limit_posts.
	listRecentPosts func() []string
}

func readJekyllSite(files *siteFiles) site {
	config := files.readConfig("_config.yml", "_config.yaml", "_config.toml")
	if config == nil {
		return site{}
	}
	j := &jekyllSite{files: files, config: config, sourceDirectory: path.Clean(config.Get("source").String())}
	j.listRecentPosts = sync.OnceValue(j.findRecentPosts)
	withinSource := func(predicate func(string) bool) func(string) bool {
		return func(file string) bool {
			page, inside := cutDirectory(file, j.sourceDirectory)
			return inside && predicate(page)
		}
	}
	return site{
		tool: Jekyll, title: config.Get("title").String(), pageDirectory: j.sourceDirectory,
		isExcluded: withinSource(j.isExcluded), isUnpublished: withinSource(j.isUnpublished),
	}
}

// matchesJekyllPattern reports whether name matches one of patterns as a glob, or merely starts with one.
func matchesJekyllPattern(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
		return pattern != "" && (strings.HasPrefix(name, pattern) || matchesGlob(pattern, acrossSegments, name))
	})
}

// isExcluded applies include, exclude, and the rule that a name with a special first character is skipped.
func (j *jekyllSite) isExcluded(file string) bool {
	includes := j.config.Get("include").Strings()
	if slices.Contains(includes, file) {
		return false
	}
	destination := path.Clean(cmp.Or(j.config.Get("destination").String(), "_site")) + "/"
	excludes := slices.Concat(j.config.Get("exclude").Strings(), jekyllDefaultExcludes, []string{destination})
	collection, collectionDirectory := j.findCollection(file)
	isOutput := collection == "posts" || j.config.Get("collections", collection, "output").IsTrue()
	prefix := ""
	for segment := range strings.SplitAfterSeq(file, "/") {
		prefix += segment
		name := strings.TrimSuffix(segment, "/")
		if name == "" || matchesJekyllPattern(includes, name) {
			continue
		}
		isSpecial := strings.IndexAny(name, "._#~") == 0 || strings.HasSuffix(name, "~")
		if isSpecial && (!isOutput || prefix != collectionDirectory) ||
			matchesJekyllPattern(excludes, prefix) || matchesJekyllPattern(excludes, strings.TrimSuffix(prefix, "/")) {
			return true
		}
	}
	return false
}

// findCollection returns the label of the collection that holds file and its directory with a final slash, or "pages".
func (j *jekyllSite) findCollection(file string) (label, directory string) {
	if index := strings.Index("/"+file, "/"+jekyllPostsDirectory+"/"); index >= 0 {
		return "posts", file[:index] + jekyllPostsDirectory + "/"
	}
	if relativePath, inside := cutDirectory(file, j.config.Get("collections_dir").String()); inside {
		if name, rest, found := strings.Cut(relativePath, "/"); found && strings.HasPrefix(name, "_") {
			return name[1:], strings.TrimSuffix(file, rest)
		}
	}
	return "pages", ""
}

// isUnpublished reports whether front matter or limit_posts hides file.
func (j *jekyllSite) isUnpublished(file string) bool {
	if !isMarkdown(file) {
		return false
	}
	_, published := j.resolvePage(file)
	collection, _ := j.findCollection(file)
	return !published || collection == "posts" && j.config.Get("limit_posts") != nil &&
		!slices.Contains(j.listRecentPosts(), file)
}

// resolvePage returns the date of file, which may be zero, and whether Jekyll publishes it.
func (j *jekyllSite) resolvePage(file string) (date time.Time, published bool) {
	collection, _ := j.findCollection(file)
	pageValues := j.files.readFrontMatter(path.Join(j.sourceDirectory, file))
	values := metadata.Merge(j.findDefaults(file, collection), pageValues)
	nameMatch := jekyllPostName().FindStringSubmatch(path.Base(file))
	if isHiddenByInheritance(pageValues, values) || collection == "posts" && nameMatch == nil {
		return date, false
	}
	dateText := values.Get("date").String()
	if dateText == "" && nameMatch != nil {
		dateText = nameMatch[1]
	}
	if collection == "pages" || dateText == "" {
		return date, true
	}
	date, valid := parseDate(dateText, j.config.Get("timezone").String())
	if !valid {
		j.files.reportError(path.Join(j.sourceDirectory, file), invalidDateMessage, "date", dateText)
	}
	allowsFuture := j.config.Get("future").IsTrue() || j.config.Get("collections", collection, "future").IsTrue()
	return date, allowsFuture || !date.After(j.files.index.now)
}

// findDefaults merges the front matter defaults whose scope includes file. The most specific scope wins.
func (j *jekyllSite) findDefaults(file, collection string) (values *metadata.Node) {
	trimPath := func(name string) string {
		name, _ = cutDirectory(strings.TrimPrefix(name, "/"), j.config.Get("collections_dir").String())
		return name
	}
	file = trimPath(file)
	computeSpecificity := func(set *metadata.Node) int {
		return 2*len(trimPath(set.Get("scope", "path").String())) + min(len(set.Get("scope", "type").String()), 1)
	}
	sets := slices.SortedStableFunc(slices.Values(j.config.Get("defaults").Items()), func(a, b *metadata.Node) int {
		return computeSpecificity(a) - computeSpecificity(b)
	})
	for _, set := range sets {
		scopePath, scopeType := trimPath(set.Get("scope", "path").String()), set.Get("scope", "type").String()
		matchesPath := strings.HasPrefix(file, scopePath) || strings.Contains(scopePath, "*") &&
			doublestar.MatchUnvalidated(strings.TrimSuffix(scopePath, "/")+"/**", file)
		if matchesPath && (scopeType == "" || scopeType == collection || scopeType+"s" == collection) {
			values = metadata.Merge(values, set.Get("values"))
		}
	}
	return values
}

func (j *jekyllSite) findRecentPosts() (posts []string) {
	dates := map[string]time.Time{}
	// The pattern is valid, and an unreadable directory has no posts.
	candidates, _ := doublestar.Glob(os.DirFS(j.files.resolve(j.sourceDirectory)), "**/"+jekyllPostsDirectory+"/**",
		doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	for _, file := range candidates {
		if date, published := j.resolvePage(file); published && !j.isExcluded(file) {
			posts, dates[file] = append(posts, file), date
		}
	}
	slices.SortFunc(posts, func(a, b string) int { return cmp.Or(dates[b].Compare(dates[a]), strings.Compare(b, a)) })
	if limit, _ := strconv.Atoi(j.config.Get("limit_posts").String()); limit > 0 {
		return posts[:min(limit, len(posts))]
	}
	return posts
}
