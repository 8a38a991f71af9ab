package rulebook_test

import (
	"context"
	"fmt"
	"os"
	"strings"

	"rulebook"
)

// fallDice is a rule: one die for every three meters, up to twenty.
func fallDice(meters int) int { return min(meters/3, 20) }

var game = rulebook.Game{Name: "cliffs", Rules: map[string]any{"fallDice": fallDice}}

// A game's whole main package.
func ExampleMain() {
	rulebook.Main(game)
}

func ExampleRun() {
	args := []string{"eval", "--book", "testdata/cliffs", "A long fall does {{ fallDice 90 }}d6."}
	rulebook.Run(context.Background(), args, os.Stdout, os.Stderr, game)
	// Output: A long fall does 20d6.
}

func ExampleBuild() {
	out, err := os.MkdirTemp("", "cliffs")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(out)

	fmt.Println(rulebook.Build("testdata/cliffs", out, game))
	_, err = os.Stat(out + "/cliffs/rulebook.pdf")
	fmt.Println(err)
	// Output:
	// <nil>
	// <nil>
}

func ExampleCheck() {
	fmt.Println(rulebook.Check("testdata/cliffs", game))

	changedGame := rulebook.Game{Name: "cliffs", Rules: map[string]any{"fallDice": func(meters int) int {
		return meters / 5
	}}}
	figure, _, _ := strings.Cut(rulebook.Check("testdata/cliffs", changedGame).Error(), " (")
	fmt.Println(figure)
	// Output:
	// <nil>
	// testdata/cliffs/falling.md:3:33: rulebook: Falling: was 10, now 6 [fallDice 30]
}

func ExampleCheckContext() {
	changedGame := rulebook.Game{Name: "cliffs", Rules: map[string]any{"fallDice": func(meters int) int {
		return meters / 5
	}}}
	result, err := rulebook.CheckContext(context.Background(), "testdata/cliffs",
		rulebook.CheckOptions{Games: []rulebook.Game{changedGame}})
	first := result.Diagnostics[0]
	fmt.Println(err != nil, first.File, first.Line, first.Code)
	// Output: true testdata/cliffs/falling.md 3 figure-changed
}
