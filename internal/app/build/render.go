package build

import (
	"fmt"
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/parallel"
	"rulebook/internal/project/design"
	"rulebook/internal/write"
)

// DefaultFormats are built when none are named.
var DefaultFormats = []string{"md", "html", "pdf"}

// ListFormats returns the values of --format.
func ListFormats() (names []string) {
	for _, f := range formats {
		if getFormatFlag(f.name) == f.name {
			names = append(names, f.name)
		}
	}
	return names
}

// CheckFormats returns an error if any of names is not a format.
func CheckFormats(names []string) error {
	for _, name := range names {
		if !slices.Contains(ListFormats(), name) {
			return fmt.Errorf("there is no format %q; the formats are %s", name, strings.Join(ListFormats(), ", "))
		}
	}
	return nil
}

// ListDownloads lists what the site offers when the named formats are built.
func ListDownloads(book *design.Book, names []string) (downloads []write.Download) {
	for _, f := range formats {
		if f.listDownloads != nil && slices.Contains(names, f.name) {
			downloads = append(downloads, f.listDownloads(book)...)
		}
	}
	return downloads
}

// Render writes book in the formats in names concurrently, and returns the files by format. They must not be published
// if the diagnostics contain an error.
func (b Builder) Render(book *Book, names []string, options write.Options) (map[string][]write.File, diag.List) {
	if cancellation := checkCanceled(b.Context); cancellation != nil {
		return nil, cancellation
	}
	options.Context = b.context()
	if slices.Contains(names, foundryFormat) && book.HasSecrets() {
		players, diagnostics := book.CreatePlayersEdition()
		if players == nil {
			return nil, diagnostics
		}
		options.Players = players.Doc
	}
	selected := slices.DeleteFunc(slices.Clone(formats), func(f format) bool { return !slices.Contains(names, f.name) })
	files, diagnostics := make([][]write.File, len(selected)), make([]diag.List, len(selected))
	parallel.ForWithLimit(len(selected), len(selected), func(i int) {
		defer recoverAsDiagnostic(&diagnostics[i], book.Plan.Pos)
		b.reportProgress(book.Doc.Name + ": writing " + selected[i].name)
		files[i], diagnostics[i] = selected[i].write(book.Doc, options)
		if selected[i].linksAssets {
			files[i] = append(files[i], listAssetFiles(book.Doc)...)
		}
	})
	byFormat := map[string][]write.File{}
	for i, f := range selected {
		byFormat[f.name] = files[i]
	}
	return byFormat, append(slices.Concat(diagnostics...), checkCanceled(b.Context)...).Sorted()
}

func listAssetFiles(book *design.Book) (files []write.File) {
	seen := map[string]bool{}
	add := func(image *doc.Asset) {
		if image != nil && !seen[image.Path] {
			seen[image.Path] = true
			files = append(files, write.File{Path: image.Path, Read: image.Read})
		}
	}
	add(book.Cover)
	for _, document := range book.Documents {
		for _, chapter := range document.Chapters {
			for inline := range chapter.AllInlines() {
				if image, ok := inline.(*doc.Image); ok {
					add(image.Asset)
				} else if link, ok := inline.(*doc.Link); ok {
					add(link.Handout)
				}
			}
		}
	}
	return files
}
