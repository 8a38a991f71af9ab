package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"rulebook/internal/app/build"
	"rulebook/internal/app/check"
	"rulebook/internal/app/migrate"
	"rulebook/internal/project"
)

func (a *app) newMigrateCommand() *cobra.Command {
	var encodingName string
	command := &cobra.Command{
		Use:   "migrate [DIR...]",
		Short: "Convert a book's stored files to the current formats",
		Long: "Rewrite each book's goldens in the current format, if the book passes its check. With --encoding,\n" +
			"first convert its text files that are not UTF-8, and keep each original beside it.\n\n" + directoryHelp,
		Example: "  rulebook migrate\n  rulebook migrate --encoding windows-1250",
		RunE: func(command *cobra.Command, args []string) error {
			paths, err := project.FindBooks(args)
			if err != nil {
				return usageError{err}
			}
			a.finishSavingIfInterrupted()
			builder := build.Builder{Context: command.Context(), Games: a.games}
			if command.Flags().Changed("encoding") {
				if err := a.convertEncoding(builder, paths, encodingName); err != nil {
					return err
				}
			}
			return a.migrateGoldens(builder, paths)
		},
	}
	command.Flags().StringVar(&encodingName, "encoding", "",
		"the `name` of the encoding of the files that are not UTF-8")
	return command
}

func (a *app) convertEncoding(builder build.Builder, paths []string, encodingName string) error {
	encoding, err := migrate.FindEncoding(encodingName)
	if err != nil {
		return usageError{err}
	}
	conversions, err := migrate.ConvertFiles(builder, paths, encoding)
	for _, conversion := range conversions {
		line := fmt.Sprintf("converted %s; the original is %s", conversion.Path, conversion.BackupPath)
		if conversion.Sample != "" {
			line += fmt.Sprintf("; check that %q is spelled correctly", conversion.Sample)
		}
		fmt.Fprintln(a.stdout, EscapeForLog(line))
	}
	return err
}

func (a *app) migrateGoldens(builder build.Builder, paths []string) error {
	if a.ownsProcess {
		builder.Program, _ = os.Executable() // Without it, rules are probed in this process.
	}
	var publishedPaths []string
	for _, path := range paths {
		book, diagnostics := builder.Compile(path)
		if book == nil {
			return a.reportDiagnostics(diagnostics)
		}
		if _, err := os.Stat(book.Plan.GoldenDir()); err == nil {
			publishedPaths = append(publishedPaths, path)
		}
	}
	report := check.Migrate(builder, publishedPaths)
	fmt.Fprint(a.stderr, EscapeForLog(report.FormatDiagnostics()))
	if !report.OK() {
		return errors.New("no goldens were migrated, as the check fails; fix the errors above, and migrate again")
	}
	for _, directory := range report.Updated {
		fmt.Fprintf(a.stdout, "migrated %s\n", directory)
	}
	if len(report.Updated) == 0 {
		fmt.Fprintln(a.stdout, "no goldens need migration")
	}
	return nil
}
