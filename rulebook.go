// Package rulebook publishes a tabletop game whose rules are written in Go.
//
// A game's own main package hands its rules to [Main], and so gets the whole
// command line: build, check, serve and the rest. Its tests call
// rulebooktest.Check. To run books whose rules are JavaScript or TypeScript as
// well, import rulebook/javascript for its effect.
package rulebook

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"

	"rulebook/internal/app/build"
	"rulebook/internal/app/cli"
	"rulebook/internal/project"
)

// Game is a set of rules that a book can use.
type Game struct {
	// Name is what book.toml calls the game: rules = "NAME".
	Name string
	// Rules holds functions and plain values, under the names that templates
	// use. A function returns one value, or a value and an error. It must be
	// pure, as chapters are expanded at the same time and in any order.
	Rules map[string]any

	_ struct{} // Fields may be added, so name them in a literal.
}

// Main runs the command line with the given games, and exits.
func Main(games ...Game) {
	registered, err := registerGames(games)
	if err != nil {
		fmt.Fprintln(os.Stderr, "rulebook:", err)
		os.Exit(2)
	}
	os.Exit(cli.Main(registered))
}

// Run runs one command, such as {"build", "--format", "pdf"}, and returns its exit code: 0 for success, 1 for an error
// in the book and 2 for invalid usage. Canceling ctx stops the work, or a preview server.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer, games ...Game) int {
	registered, err := registerGames(games)
	if err != nil {
		fmt.Fprintln(stderr, "rulebook:", err)
		return 2
	}
	return cli.Run(ctx, registered, args, stdout, stderr)
}

func newBuilder(ctx context.Context, dir string, games []Game) (build.Builder, []string, error) {
	registered, err := registerGames(games)
	if err != nil {
		return build.Builder{}, nil, err
	}
	paths, err := project.FindBooks([]string{dir})
	return build.Builder{Context: ctx, Games: registered}, paths, err
}

func registerGames(games []Game) (build.Games, error) {
	registered := build.Games{}
	for _, game := range games {
		if game.Name == "" || registered[game.Name] != nil {
			return nil, fmt.Errorf("each game needs a Name of its own, and %q is not one", game.Name)
		}
		registered[game.Name] = map[string]any{}
		maps.Copy(registered[game.Name], game.Rules)
	}
	return registered, nil
}
