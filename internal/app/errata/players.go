package errata

import (
	"fmt"
	"slices"

	"rulebook/internal/app/build"
	"rulebook/internal/doc"
	"rulebook/internal/markdown/secret"
	"rulebook/internal/project"
	"rulebook/internal/verify/figure"
)

// LoadForPlayers is Load for the edition that players had. It leaves out what
// has become secret since, which errata would otherwise quote as removed.
func LoadForPlayers(old string, fullBook, players *build.Book, isOnlyBook bool) (Edition, error) {
	edition, err := loadSubdirectory(old, fullBook.Plan, isOnlyBook, project.PlayersDir)
	if err == nil && len(edition) == 0 {
		if edition, err = Load(old, fullBook.Plan, isOnlyBook); err == nil {
			err = requirePlayersRecord(old, edition, fullBook)
		}
	}
	if err != nil {
		return nil, err
	}
	for name, published := range edition {
		published.Probes = nil // A probe's call may come from a secret.
		switch all, public := findDocument(fullBook, name), findDocument(players, name); {
		case all != nil && public == nil:
			delete(edition, name)
			continue
		case all != nil:
			hidden, removed := findRemovedFigures(published.Figures, public), findRemovedFigures(published.Figures, all)
			var retained []figure.Entry
			for i := range published.Figures {
				if entry := &published.Figures[i]; !hidden[entry] || removed[entry] {
					retained = append(retained, *entry)
				}
			}
			published.Figures = retained
		}
	}
	return edition, nil
}

// requirePlayersRecord rejects an edition that may have had secrets, but has no goldens of the players' edition.
func requirePlayersRecord(old string, edition Edition, book *build.Book) error {
	for _, published := range edition {
		if published.Markdown == nil && book.HasSecrets() ||
			published.Markdown != nil && secret.IsInMarkdown(published.Markdown.Text) {
			return fmt.Errorf("%s has no %s directory among its goldens, so its secret figures cannot be identified",
				old, project.PlayersDir)
		}
	}
	return nil
}

func findDocument(book *build.Book, name string) *doc.Document {
	if i := slices.IndexFunc(book.Doc.Documents, func(d *doc.Document) bool { return d.Name == name }); i >= 0 {
		return book.Doc.Documents[i]
	}
	return nil
}

func findRemovedFigures(old []figure.Entry, document *doc.Document) map[*figure.Entry]bool {
	removed := map[*figure.Entry]bool{}
	for _, change := range figure.Compare(old, figure.Collect(document, figure.Options{FiguresOnly: true}).Figures) {
		if change.Kind == figure.Removed {
			removed[change.Old] = true
		}
	}
	return removed
}
