package cli

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"rulebook/internal/app/scaffold"
)

func (a *app) newInitCommand() *cobra.Command {
	var language, source string
	command := &cobra.Command{
		Use:   "init DIR",
		Short: "Start a project with a tiny working game",
		Long: "Write a tiny game to DIR: rules, a chapter, a screen, data, goldens and a CI workflow.\n" +
			"DIR may exist already. Nothing in it is overwritten.",
		Example: "  rulebook init pantry\n  rulebook init pantry --rules go --source ~/src/rulebook",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			game, err := planGame(args[0], language, source)
			if err != nil {
				return usageError{err}
			}
			if err := game.Create(); err != nil {
				return err
			}
			fmt.Fprintf(a.stdout, "wrote a game to %s; in that directory, try:\n", filepath.Clean(game.Dir))
			fmt.Fprintf(a.stdout, "  %s build\n  %[1]s check\n  %[1]s serve\n", game.Command())
			return nil
		},
	}
	command.Flags().StringVar(&language, "rules", "js", "the `language` of the rules: js or go")
	command.Flags().StringVar(&source, "source", "",
		"the `directory` of Rulebook's source, for --rules go (default: the checkout that you are in)")
	return command
}

func planGame(dir, language, source string) (game scaffold.Game, err error) {
	game.Dir = dir
	switch {
	case dir == "":
		err = errors.New("DIR cannot be empty; write . for the current directory")
	case language == "go":
		game.Source, err = scaffold.FindSource(source)
	case language != "js":
		err = fmt.Errorf("--rules takes js or go, not %q", language)
	case source != "":
		err = errors.New("--source is only for --rules go")
	}
	return game, err
}
