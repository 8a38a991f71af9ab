package cli

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"rulebook/internal/app/mutate"
	"rulebook/internal/project"
)

func (a *app) newMutateCommand() *cobra.Command {
	var only []string
	var minPercent float64
	command := &cobra.Command{
		Use:   "mutate [DIR...]",
		Short: "Change the rules in small ways, and count what check notices",
		Long: "Change each number, comparison, sum, rounding, named value and condition in the rules,\n" +
			"one at a time, and list the changes that check does not notice. No file is changed.\n\n" + directoryHelp,
		RunE: func(command *cobra.Command, args []string) error {
			paths, err := project.FindBooks(args)
			if err != nil {
				return usageError{err}
			}
			// Cancel on a signal, so that the compiled mutants are deleted.
			ctx, release := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
			defer release()
			reportStep, stop := showProgress(a.stderr)
			scores, err := mutate.Run(ctx, paths, mutate.Options{Games: a.games, Only: only, Progress: reportStep})
			stop()
			for _, score := range scores {
				fmt.Fprint(a.stdout, score)
				if err == nil && score.Percent() < minPercent {
					err = fmt.Errorf("%s: fewer than %v%% of the changes were noticed", score.Game, minPercent)
				}
			}
			if failure, ok := errors.AsType[mutate.LoadError](err); ok {
				return a.reportDiagnostics(failure.Diagnostics)
			}
			return err
		},
	}
	command.Flags().StringSliceVar(&only, "only", nil,
		"change only these `locations`: files, directories, or lines as in rules.mjs:12")
	command.Flags().Float64Var(&minPercent, "min", 0, "fail unless this `percentage` of each game's changes is noticed")
	return command
}
