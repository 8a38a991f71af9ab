package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"rulebook/internal/app/adopt"
	"rulebook/internal/app/build"
	"rulebook/internal/app/check"
	"rulebook/internal/diag"
	"rulebook/internal/project"
	"rulebook/internal/template/funcs"
)

func (a *app) newAdoptCommand() *cobra.Command {
	var module string
	command := &cobra.Command{
		Use:   "adopt DIR --rules FILE",
		Short: "Turn typed Markdown into a book that calls the game's own code",
		Long: "Match the tables and formulas in DIR to what a JavaScript or TypeScript module exports, by name, and\n" +
			"rewrite them as calls. What the code contradicts is reported, and fails check until it is settled.\n" +
			"Each chapter is first copied to a file that ends in " + adopt.OriginalSuffix + ". It can be run again.",
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if module == "" {
				return usageError{errors.New("name the game's module with --rules")}
			}
			path, err := project.FindSingleBook(args)
			if err != nil {
				return usageError{err}
			}
			a.finishSavingIfInterrupted()
			builder := build.Builder{Context: command.Context(), Games: a.games}
			result, diagnostics := adopt.Run(builder, path, module)
			if result != nil {
				fmt.Fprint(a.stdout, EscapeForLog(describeAdoption(result)))
			}
			if err := a.reportDiagnostics(diagnostics); err != nil {
				return err
			}
			// The first goldens are written here. The author accepts later changes.
			report := check.Run(builder, []string{result.Dir},
				check.Options{Update: !result.HasGoldens, SkipLayout: true})
			fmt.Fprint(a.stdout, EscapeForLog(counts(report, nil)))
			if result.HasGoldens && result.BoundCount == 0 { // The code may have changed under the calls.
				for _, change := range report.Diagnostics {
					if change.Severity == diag.Error && change.Code != funcs.CodeDisputed {
						fmt.Fprintln(a.stdout, EscapeForLog(change.Error()))
					}
				}
			}
			if passed, total := report.Count(); result.HasGoldens && (passed < total || result.BoundCount > 0) {
				fmt.Fprintln(a.stdout, "accept the new figures with: rulebook check --update", result.Dir)
			}
			_ = a.reportDiagnostics(result.Disagreements) // They are warnings.
			if count := len(result.Disagreements); count > 0 {
				fmt.Fprintf(a.stdout,
					"disagreements between the page and the code: %d. Correct one side, and adopt again\n",
					count)
			}
			return nil
		},
	}
	command.Flags().StringVar(&module, "rules", "", "the game's JavaScript or TypeScript `module`")
	return command
}

func describeAdoption(result *adopt.Result) string {
	var b strings.Builder
	for _, l := range result.StillTyped {
		fmt.Fprintf(&b, "%s: %s: still typed: %s", l.Pos, l.Location, strings.Join(l.Values, ", "))
		if len(l.Suggestions) > 0 {
			fmt.Fprintf(&b, " (perhaps %s)", strings.Join(l.Suggestions, ", "))
		}
		b.WriteByte('\n')
	}
	for _, note := range result.Formulas {
		fmt.Fprintf(&b, "%s: %s\n", note.Pos, note.Text)
	}
	for _, path := range result.WrittenPaths {
		fmt.Fprintf(&b, "wrote %s\n", path)
	}
	fmt.Fprintf(&b, "typed numbers that are now calls: %d\n", result.BoundCount)
	return b.String()
}
