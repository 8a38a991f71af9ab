package serve

import (
	"fmt"
	"hash/crc64"
	"maps"
	"slices"
)

// artifactStore keeps the latest diagnostics, and the last site and printed pages that were built.
type artifactStore struct {
	compileErrors, compileWarnings []string
	// latest holds the last result of siteArtifact and of pagesArtifact, with or without errors.
	latest [pagesArtifact + 1]buildResult

	site, pages buildResult
	siteVersion string
	redirects   redirectMap
}

func (a *artifactStore) addResult(request buildRequest, result buildResult) {
	if request.Recompile {
		a.compileErrors, a.compileWarnings = nil, result.CompileWarnings
	}
	if result.CompileFailed {
		a.compileErrors = result.Errors
		clear(a.latest[:])
		return
	}
	a.latest[request.Kind] = result
	switch {
	case result.Files == nil:
	case request.Kind == siteArtifact:
		a.redirects = a.redirects.update(a.site.SitePages, result.SitePages)
		a.site, a.siteVersion = result, hashFiles(result.Files)
	default:
		a.pages = result
	}
}

func (a *artifactStore) newState() *state {
	site, pages := a.latest[siteArtifact], a.latest[pagesArtifact]
	return &state{
		SiteVersion: a.siteVersion, PagesVersion: a.pages.PagesVersion,
		Errors:   concatDistinct(a.compileErrors, site.Errors, pages.Errors),
		Warnings: concatDistinct(a.compileWarnings, site.Warnings, pages.Warnings),
		files:    a.site.Files, downloads: a.site.Downloads, redirects: a.redirects,
		pageIndex: a.pages.Files[pageIndexName],
	}
}

// concatDistinct joins lists without the duplicates, since the site and the pages may report the same diagnostic.
func concatDistinct(lists ...[]string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Concat(lists...), func(message string) bool {
		isDuplicate := seen[message]
		seen[message] = true
		return isDuplicate
	})
}

func computeChecksum(data []byte) string {
	return fmt.Sprintf("%016x", crc64.Checksum(data, crc64.MakeTable(crc64.ECMA)))
}

// hashFiles returns a checksum of the names and contents of files.
func hashFiles(files map[string][]byte) string {
	var listing []byte
	for _, name := range slices.Sorted(maps.Keys(files)) {
		listing = append(append(listing, name...), computeChecksum(files[name])...)
	}
	return computeChecksum(listing)
}
