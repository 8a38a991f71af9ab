// Command rulebook publishes the games in this project, and any book whose
// rules are JavaScript, TypeScript or data.
package main

import (
	"rulebook"
	_ "rulebook/javascript"
	"rulebook/rules/contractors"
	"rulebook/rules/custodians"
)

var games = []rulebook.Game{
	{Name: "custodians", Rules: custodians.Rules()},
	{Name: "contractors", Rules: contractors.Rules()},
}

func main() { rulebook.Main(games...) }
