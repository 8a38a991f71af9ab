// This command publishes the game: go run . build
package main

import (
	"rulebook"

	"game/rules"
)

var game = rulebook.Game{Name: "starter-go", Rules: rules.All()}

func main() { rulebook.Main(game) }
