// Package custodians holds the rules of The Custodians as pure functions and
// data. The rulebook and the GM screen are printed from it, and a game server
// or a bot can import it to play by the same numbers.
//
// Nothing here rolls dice: you pass in what was rolled. All arithmetic is in
// integers, with Reaction in [Tenths]. A function that returns a table returns
// a fresh copy of it.
//
// Two marks appear in the comments. "House value" means that the designer's
// value is lost and this one stands in; [HouseValues] lists them. "Ruling"
// means that the designer's texts disagree or are unclear and this reading
// stands; [Rulings] lists them.
package custodians
