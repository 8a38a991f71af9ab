package cli

import (
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"rulebook/internal/app/lsp"
)

func (a *app) newLSPCommand() *cobra.Command {
	options := lsp.Options{Games: a.games, Log: a.stderr}
	command := &cobra.Command{
		Use:   "lsp",
		Short: "Run the language server, for an editor",
		Long: "Speak the Language Server Protocol on standard input and output. An editor starts this command to " +
			"show\n" +
			"diagnostics, values, completion and definitions in the books that have a book.toml.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if options.Timeout <= 0 {
				return usageError{errors.New("--timeout must be positive")}
			}
			if options.Version = command.Root().Version; a.ownsProcess {
				options.Executable, _ = os.Executable() // Without it, books are analyzed in this process.
			}
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			return lsp.Run(ctx, command.InOrStdin(), a.stdout, options)
		},
	}
	command.Flags().DurationVar(&options.Timeout, "timeout", lsp.DefaultTimeout,
		"stop a check or a request after this `duration`")
	command.Flags().Bool("stdio", true, "accepted because some editors pass it")
	return command
}
