package cli

import (
	"github.com/spf13/cobra"

	"rulebook/internal/app/check"
	"rulebook/internal/app/lsp/analysis"
	"rulebook/internal/app/mutate"
	"rulebook/internal/app/serve"
	"rulebook/internal/app/subprocess"
)

// newSubprocessCommand answers the calls of a parent process that runs check, lsp, mutate or serve.
func (a *app) newSubprocessCommand() *cobra.Command {
	return &cobra.Command{
		Use: subprocess.CommandName, Hidden: true, Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			server := new(subprocess.Server)
			check.HandleProbes(server, a.games)
			mutate.HandleMutants(server, a.games)
			serve.BuildService.Register(server, a.games)
			analysis.Service.Register(server, a.games)
			return server.Serve(command.InOrStdin(), a.stdout)
		},
	}
}
