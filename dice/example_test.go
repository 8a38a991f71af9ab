package dice_test

import (
	"fmt"
	"log"

	"rulebook/dice"
)

func ExampleParse() {
	e, err := dice.Parse("3D6 - d4 + 2")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(e, "rolls from", e.Min(), "to", e.Max())

	_, err = dice.Parse("2d6kh3")
	fmt.Println(err)
	// Output:
	// 3d6−1d4+2 rolls from 1 to 19
	// dice "2d6kh3", column 4: cannot keep 3 dice out of 2
}

func ExampleExpr_Odds() {
	odds, err := dice.D(2, 6).Plus(3).Odds()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(odds.Mean(), odds.Total())
	fmt.Println(odds.Chance(10), odds.AtLeast(10), odds.AtLeast(10).Rat())
	// Output:
	// 10 36
	// 16.7% 58.3% 7/12
}

func ExampleOdds_Outcomes() {
	pool, err := dice.Parse("3d10>=8")
	if err != nil {
		log.Fatal(err)
	}
	odds, err := pool.Odds()
	if err != nil {
		log.Fatal(err)
	}
	for _, o := range odds.Outcomes() {
		fmt.Println(o.Value, o.Ways, o.Chance, o.AtLeast)
	}
	// Output:
	// 0 343 34.3% 100%
	// 1 441 44.1% 65.7%
	// 2 189 18.9% 21.6%
	// 3 27 2.7% 2.7%
}
