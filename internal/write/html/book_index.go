package html

import (
	"cmp"
	"html"
	"html/template"
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/locale"
	"rulebook/internal/project/design"
	"rulebook/templates/theme"
)

// BookIndexEntry is one book in the list of books.
type BookIndexEntry struct {
	// Name is the name of the book's output directory.
	Name, Title, Subtitle, Description string
	Locale                             locale.Locale
}

// WriteBookIndex returns the self-contained index.html that lists books, for their parent directory. userTheme holds
// the project's theme files by name, and may be nil.
func WriteBookIndex(books []BookIndexEntry, userTheme map[string][]byte) ([]byte, diag.List) {
	s, diagnostics := loadTheme("", userTheme)
	if diagnostics.HasErrors() {
		return nil, diagnostics
	}
	type listed struct {
		BookIndexEntry
		URL, Lang string
	}
	var shared locale.Locale
	if len(books) > 0 && !slices.ContainsFunc(books, func(book BookIndexEntry) bool {
		return book.Locale.Language() != books[0].Locale.Language()
	}) {
		shared = books[0].Locale
	}
	styles, _ := s.bundleStyles(design.DefaultLook())
	data := struct {
		siteMessages
		Styles      template.CSS
		EarlyScript template.JS
		Books       []listed
	}{siteMessages: newSiteMessages(shared), Styles: template.CSS(styles),
		EarlyScript: template.JS(s.files[theme.Early])}
	for _, book := range books {
		data.Books = append(data.Books,
			listed{book, escapePath(book.Name + "/" + coverFile), cmp.Or(book.Locale.Lang, "en")})
	}
	page, moreDiagnostics := s.execute("shelf.html", data, 0)
	return page, append(diagnostics, moreDiagnostics...)
}

// BookIndexContains reports whether indexPage, a result of WriteBookIndex, links to the book called name.
func BookIndexContains(indexPage []byte, name string) bool {
	return strings.Contains(html.UnescapeString(string(indexPage)), `"`+escapePath(name+"/"+coverFile)+`"`)
}
