package serve

import (
	"slices"

	"rulebook/internal/write/html"
)

// redirectMap maps each page that the site no longer has to its replacement. It is immutable once published.
type redirectMap map[string]string

// update returns the redirects after a build that changed the site's pages from previous to current.
func (r redirectMap) update(previous, current []html.Page) redirectMap {
	previousFiles, currentFiles := collectFiles(previous), collectFiles(current)
	removed := slices.DeleteFunc(slices.Clone(previous), func(page html.Page) bool { return currentFiles[page.File] })
	added := slices.DeleteFunc(slices.Clone(current), func(page html.Page) bool { return previousFiles[page.File] })
	updated := redirectMap{}
	removed = slices.DeleteFunc(removed, func(page html.Page) bool {
		i := slices.IndexFunc(added, func(other html.Page) bool { return other.Title == page.Title })
		if i >= 0 {
			updated[page.File] = added[i].File
			added = slices.Delete(added, i, i+1)
		}
		return i >= 0
	})
	for i, page := range removed {
		if len(removed) == len(added) { // A chapter with no heading is titled by its file name.
			updated[page.File] = added[i].File
		} else {
			updated[page.File] = findNeighbor(page, previous, currentFiles)
		}
	}
	for from, to := range r {
		if next, isRedirected := updated[to]; isRedirected && !currentFiles[to] {
			to = next
		}
		if !currentFiles[from] {
			updated[from] = to
		}
	}
	return updated
}

func collectFiles(pages []html.Page) map[string]bool {
	files := map[string]bool{}
	for _, page := range pages {
		files[page.File] = true
	}
	return files
}

// findNeighbor returns the first page after page that is in currentFiles, or else the last one before it.
func findNeighbor(page html.Page, previous []html.Page, currentFiles map[string]bool) string {
	index := slices.Index(previous, page)
	preceding := slices.Clone(previous[:index])
	slices.Reverse(preceding)
	for _, other := range slices.Concat(previous[index:], preceding) {
		if currentFiles[other.File] {
			return other.File
		}
	}
	return homePage
}
