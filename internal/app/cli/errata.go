package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"rulebook/internal/app/build"
	"rulebook/internal/app/errata"
	"rulebook/internal/project"
)

func (a *app) newErrataCommand() *cobra.Command {
	var players bool
	command := &cobra.Command{
		Use:   "errata OLD [DIR...]",
		Short: "Tell players which figures changed since an earlier edition",
		Long: "Write, as Markdown, the figures that changed since OLD: a git ref, or a golden directory.\n\n" +
			directoryHelp,
		Example: "  rulebook errata v1.0 > ERRATA.md",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			paths, err := project.FindBooks(args[1:])
			if err != nil {
				return usageError{err}
			}
			return a.errata(args[0], paths, players)
		},
	}
	command.Flags().BoolVar(&players, "players", false, "leave out everything that is secret")
	return command
}

func (a *app) errata(old string, paths []string, players bool) error {
	var pages []string
	for _, path := range paths {
		book, diagnostics := build.Builder{Games: a.games, KeepsCheckData: true}.Compile(path)
		if err := a.reportDiagnostics(diagnostics); err != nil {
			return err
		}
		current, edition, err := editions(old, book, len(paths) == 1, players)
		if err != nil {
			return err
		}
		if len(edition) > 0 {
			pages = append(pages, errata.Write(current, edition, errata.FindUnconfirmed(book, edition)))
		}
	}
	if len(pages) == 0 {
		return fmt.Errorf("%s holds no ledger (*.figures) for %s", old, strings.Join(paths, " or "))
	}
	_, err := fmt.Fprint(a.stdout, strings.Join(pages, "\n"))
	return err
}

// editions returns a book as it is and as it was, both as players or as the GM has it.
func editions(old string, book *build.Book, only, players bool) (*build.Book, errata.Edition, error) {
	if !players {
		edition, err := errata.Load(old, book.Plan, only)
		return book, edition, err
	}
	public, diagnostics := book.CreatePlayersEdition()
	if public == nil {
		return nil, nil, diagnostics[0]
	}
	edition, err := errata.LoadForPlayers(old, book, public, only)
	return public, edition, err
}
