package project

import (
	"cmp"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"rulebook/internal/source"
	"rulebook/internal/source/lazy"
	"rulebook/internal/source/metadata"
)

var (
	templateAction     = lazy.Regexp(`(?s)\{\{.*?\}\}`)
	templateActionLine = lazy.Regexp(`(?m)^[ \t]*\{\{.*\}\}[ \t]*$`)
)

// parseUnexpandedFrontMatter parses the front matter of text before its templates run, so that a draft's never do.
// Errors are reported later, for the expanded chapter.
func parseUnexpandedFrontMatter(text string) metadata.FrontMatter {
	text = strings.Clone(text[:metadata.FindFrontMatter(text).End])
	if strings.Contains(text, "{{") {
		text = templateAction().ReplaceAllString(templateActionLine().ReplaceAllString(text, ""), "action")
	}
	frontMatter, _ := metadata.ParseFrontMatter(text)
	return frontMatter
}

// getFrontMatter returns a chapter's front matter.
func (f *chapterFinder) getFrontMatter(relativePath string) metadata.FrontMatter {
	if _, read := f.frontMatter[relativePath]; !read {
		f.frontMatter[relativePath] = metadata.FrontMatter{}
		// Its errors are reported when it is read as a chapter.
		if file, _ := f.book.Files.ReadText(relativePath, f.book.Pos); file != nil {
			f.frontMatter[relativePath] = parseUnexpandedFrontMatter(file.Text)
			if strings.Contains(file.Text, "[[") && wikilink().MatchString(file.Text) {
				f.wikilinkFileCount++
			}
		}
	}
	return f.frontMatter[relativePath]
}

// isDraft reports whether the front matter of relativePath prevents its publication.
func (f *chapterFinder) isDraft(relativePath string) bool {
	return f.getFrontMatter(relativePath).IsDraft()
}

// sortInReadingOrder sorts files as the book's tool would, and removes those that it would not publish.
func (f *chapterFinder) sortInReadingOrder(files []string) []string {
	files = slices.DeleteFunc(files, func(relativePath string) bool {
		return f.isDraft(relativePath) || f.isVaultResource(relativePath)
	})
	f.detectVault()
	isHidden := func(relativePath string) bool { return f.sites.isHidden(filepath.Join(f.book.Dir, relativePath)) }
	if listed, found := f.applySummary(files); found {
		return slices.DeleteFunc(listed, isHidden)
	}
	files = slices.DeleteFunc(files, isHidden)
	sortPaths := f.computeSortPaths(files)
	slices.SortStableFunc(files, func(a, b string) int {
		return cmp.Or(cmp.Compare(findRank(f.site.navigationOrder, a), findRank(f.site.navigationOrder, b)),
			slices.CompareFunc(sortPaths[a], sortPaths[b], compareSortKeys))
	})
	return files
}

func findRank(order []string, file string) int {
	if i := slices.Index(order, file); i >= 0 {
		return i
	}
	return len(order)
}

// A sortKey orders one segment of a chapter's path among its siblings.
type sortKey struct {
	weight float64
	name   string
}

func compareSortKeys(a, b sortKey) int {
	return cmp.Or(cmp.Compare(a.weight, b.weight), compareSegment(a.name, b.name))
}

// isDirectoryIndex reports whether relativePath is the index page of its directory.
func (f *chapterFinder) isDirectoryIndex(relativePath string) bool {
	stem := source.FoldName(strings.TrimSuffix(path.Base(relativePath), path.Ext(relativePath)))
	return stem == "readme" || stem == "index" || stem == "_index" ||
		f.site.tool == Obsidian && stem == source.FoldName(path.Base(path.Dir(relativePath)))
}

func (f *chapterFinder) computeSortKey(relativePath, name string) sortKey {
	values := f.getFrontMatter(relativePath).Root
	weightNode := cmp.Or(
		values.Get("weight"), values.Get("nav_order"), values.Get("sidebar_position"), values.Get("order"))
	weight, err := strconv.ParseFloat(weightNode.String(), 64)
	if err != nil {
		weight = math.Inf(1)
	}
	return sortKey{weight, source.FoldName(name)}
}

// computeSortPaths returns the sort keys of each of files. A directory has the weight of its index page, and a Jekyll
// page with a parent key follows that page.
func (f *chapterFinder) computeSortPaths(files []string) map[string][]sortKey {
	indexFiles, byTitle := map[string]string{}, map[string]string{}
	for _, relativePath := range slices.Backward(files) {
		if f.isDirectoryIndex(relativePath) {
			indexFiles[path.Dir(relativePath)] = relativePath
		}
		byTitle[f.getFrontMatter(relativePath).Root.Get("title").String()] = relativePath
	}
	delete(byTitle, "")
	var getDirectoryPath func(dir string) []sortKey
	getDirectoryPath = func(dir string) []sortKey {
		if dir == "." {
			return nil
		}
		key := sortKey{math.Inf(1), source.FoldName(path.Base(dir))}
		if indexFile, ok := indexFiles[dir]; ok {
			key = f.computeSortKey(indexFile, path.Base(dir))
		}
		return append(getDirectoryPath(path.Dir(dir)), key)
	}
	sortPaths := map[string][]sortKey{}
	var getSortPath func(relativePath string) []sortKey
	getSortPath = func(relativePath string) []sortKey {
		if known, ok := sortPaths[relativePath]; ok {
			return known
		}
		key := f.computeSortKey(relativePath, strings.TrimSuffix(path.Base(relativePath), path.Ext(relativePath)))
		if sortPaths[relativePath] = getDirectoryPath(path.Dir(relativePath)); !f.isDirectoryIndex(relativePath) {
			sortPaths[relativePath] = append(sortPaths[relativePath], key)
		}
		if parent, ok := byTitle[f.getFrontMatter(relativePath).Root.Get("parent").String()]; ok &&
			parent != relativePath && f.site.tool == Jekyll {
			sortPaths[relativePath] = append(slices.Clone(getSortPath(parent)), key)
		}
		return sortPaths[relativePath]
	}
	for _, relativePath := range files {
		getSortPath(relativePath)
	}
	return sortPaths
}
