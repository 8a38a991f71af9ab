package cli

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"rulebook/internal/app/serve"
	"rulebook/internal/project"
)

func (a *app) newServeCommand() *cobra.Command {
	var address string
	var players bool
	command := &cobra.Command{
		Use:   "serve [DIR]",
		Short: "Preview a book in the browser as you edit it",
		Long: "Serve a book's site on this computer, and update it in the browser whenever a chapter, template,\n" +
			"data file, rule or book.toml is saved. Nothing is written to the output directory.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			path, err := project.FindSingleBook(args)
			if err != nil {
				return usageError{err}
			}
			if _, err := os.Stat(path); err != nil {
				return usageError{fmt.Errorf("there is no directory or file %s", path)}
			}
			listener, err := serve.Listen(address)
			if errors.Is(err, serve.ErrAddress) {
				return usageError{err}
			} else if err != nil {
				return err
			}
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			fmt.Fprintf(a.stdout, "Previewing at http://%s/ (Ctrl+C stops)\nThe printed pages are at http://%[1]s%s\n",
				listener.Addr(), serve.PrintPath)
			return serve.Run(ctx, listener, serve.Options{Path: path, Games: a.games, Players: players, Log: a.stderr})
		},
	}
	command.Flags().StringVar(&address, "addr", "127.0.0.1:3000",
		"the loopback `address` to listen on; port 0 picks a free one")
	command.Flags().BoolVar(&players, "players", false, "show the players' edition, without secrets")
	return command
}
