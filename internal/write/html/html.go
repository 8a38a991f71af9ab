// Package html writes a book as a static site: a title page, a page for each
// chapter and each screen, an index of terms, and what search and offline
// reading need. The look is that of package theme.
package html

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"html/template"
	"path"
	"slices"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/parallel"
	"rulebook/internal/project/design"
	"rulebook/internal/write"
	"rulebook/internal/write/search"
	"rulebook/templates/theme"
)

// toolbarTemplate names the part of page.html that is rendered once for all pages.
const toolbarTemplate = "rb:toolbar"

// Write is a write.Func.
func Write(book *design.Book, options write.Options) ([]write.File, diag.List) {
	activeTheme, diagnostics := loadTheme(book.ThemeDir, book.Theme)
	if diagnostics.HasErrors() {
		return nil, diagnostics
	}
	s := planSite(book)
	s.hasBookIndex = options.HasBookIndex
	if diagnostics.Add(s.collectImages()...); diagnostics.HasErrors() {
		return nil, diagnostics
	}
	s.indexFigures()
	parallel.For(len(s.pages), func(i int) { s.renderPage(s.pages[i]) })
	s.addTermsPage()

	var styles, script, searchIndex write.File
	var stylesheetAssets []*doc.Asset
	parallel.Do(func() { searchIndex = newSiteFile("search-index.js", s.buildSearchIndex()) }, func() {
		var rules []byte
		rules, stylesheetAssets = activeTheme.bundleStyles(book.Look)
		styles, script = newSiteFile("site.css", rules),
			newSiteFile("site.js", s.messages.prependCatalog(activeTheme.bundleScripts()))
	})
	favicon := newSiteFile("icon.svg", renderFavicon(book))
	if userDefined, ok := activeTheme.files["icon.svg"]; ok {
		favicon.Data = userDefined
	}
	view := s.newBookView(options.Downloads)
	view.Styles, view.Script, view.SearchIndex, view.Icon = formatVersionedURL(styles), formatVersionedURL(script),
		formatVersionedURL(searchIndex), formatVersionedURL(favicon)
	view.EarlyScript = template.JS(activeTheme.files[theme.Early])

	files, moreDiagnostics := s.writePages(activeTheme, view)
	if diagnostics = append(diagnostics, moreDiagnostics...).Sorted(); diagnostics.HasErrors() {
		return nil, diagnostics
	}
	files = append(files, styles, script, searchIndex, favicon)
	files = append(files, slices.DeleteFunc(activeTheme.listResources(),
		func(f write.File) bool { return f.Path == favicon.Path })...)
	imageFiles, cachedPaths := s.images.listFiles(), s.images.listVariantPaths()
	for _, file := range stylesheetAssets {
		if !slices.ContainsFunc(imageFiles, func(f write.File) bool { return f.Path == file.Path }) {
			imageFiles, cachedPaths = append(imageFiles, write.File{Path: file.Path, Read: file.Read}),
				append(cachedPaths, []string{file.Path})
		}
	}
	return append(append(files, buildServiceWorker(activeTheme, files, cachedPaths, s.hasBookIndex)), imageFiles...),
		diagnostics
}

func (s *site) writePages(activeTheme *siteTheme, book *bookView) ([]write.File, diag.List) {
	const layoutSize = 4 << 10
	if activeTheme.templates.Lookup(toolbarTemplate) != nil {
		toolbar, diagnostics := activeTheme.execute(toolbarTemplate, &pageView{Book: book}, 0)
		if diagnostics.HasErrors() {
			return nil, diagnostics
		}
		book.Toolbar = template.HTML(toolbar)
	}
	files := make([]write.File, len(s.pages))
	diagnostics := make([]diag.List, len(s.pages))
	parallel.For(len(s.pages), func(i int) {
		p := s.pages[i]
		view := s.newPageView(p, book)
		files[i].Path = p.file
		files[i].Data, diagnostics[i] = activeTheme.execute("page.html", view,
			len(view.Body)+len(view.Contents)+layoutSize)
	})
	return files, slices.Concat(diagnostics...)
}

func (s *site) buildSearchIndex() []byte {
	var pages []search.Page
	for _, p := range s.listInReadingOrder() {
		page := search.Page{URL: p.url, Sections: p.sections}
		if p.isWholeDocument() || p.kind == chapterPage && s.hasSeveralBooks() {
			page.Document = p.document.Title
		}
		if p.document != nil {
			pages = append(pages, page)
		}
	}
	return search.RenderScript(pages)
}

func newSiteFile(name string, data []byte) write.File {
	return write.File{Path: path.Join(assetDirectory, name), Data: data}
}

// formatVersionedURL returns file's URL with a content hash, so that no cache pairs a new page with an old file.
func formatVersionedURL(file write.File) string {
	return fmt.Sprintf("%s?v=%08x", escapePath(file.Path), crc32.ChecksumIEEE(file.Data))
}

// buildServiceWorker returns the script that caches the site for offline reading. It is in the pages' directory,
// because a worker's scope is its own directory. It includes a hash of files, so browsers update it whenever one
// changes.
func buildServiceWorker(activeTheme *siteTheme, files []write.File, imagePaths [][]string,
	hasBookIndex bool) write.File {
	fingerprint := crc32.NewIEEE()
	var urls []string
	for _, file := range files {
		fingerprint.Write(file.Data)
		urls = append(urls, escapePath(file.Path))
	}
	edition := marshalJSON(map[string]any{"fingerprint": fmt.Sprintf("%x", fingerprint.Sum(nil)), "files": urls,
		"pictures": imagePaths, "hasBookIndex": hasBookIndex})
	return write.File{Path: theme.Worker,
		Data: fmt.Appendf(nil, "self.rulebookEdition = %s;\n\n%s", edition, activeTheme.files[theme.Worker])}
}

// marshalJSON encodes plain data, which cannot fail. It escapes < and >, so the
// result is safe inside a script element.
func marshalJSON(value any) []byte {
	data, _ := json.Marshal(value)
	return data
}
