package html

import (
	"math"
	"sync"

	"rulebook/dice"
)

// probabilityScale is the denominator of the probabilities in a distributionData.
const probabilityScale = 1e9

// distributionData is Distribution in the theme's odds.js: the odds of dice without their constant.
type distributionData struct {
	Min int `json:"min"`
	// Totals is nil if the totals are the consecutive integers from Min.
	Totals []int `json:"totals,omitempty"`
	// Weights are the differences between rounded cumulative probabilities, so that no sum accumulates rounding error.
	Weights []int   `json:"weights"`
	OrMore  bool    `json:"orMore,omitempty"`
	OrLess  bool    `json:"orLess,omitempty"`
	Mean    float64 `json:"mean"`
}

// distributionCache shares the odds of each dice notation among a site's pages. It is safe for concurrent use.
type distributionCache struct{ byNotation sync.Map }

// get returns the distribution of expression, or nil if it exceeds the limits of package dice.
func (c *distributionCache) get(expression dice.Expr) *distributionData {
	compute, _ := c.byNotation.LoadOrStore(expression.String(),
		sync.OnceValue(func() *distributionData { return computeDistribution(expression) }))
	return compute.(func() *distributionData)()
}

func computeDistribution(expression dice.Expr) *distributionData {
	odds, err := expression.Odds()
	if err != nil {
		return nil
	}
	outcomes := odds.Outcomes()
	first, last := outcomes[0], outcomes[len(outcomes)-1]
	data := &distributionData{Min: first.Value, OrLess: first.OrLess, OrMore: last.OrMore, Mean: float64(odds.Mean())}
	cumulative, previous := 0.0, 0
	for _, outcome := range outcomes {
		cumulative += outcome.Chance.Float64()
		rounded := int(math.Round(cumulative * probabilityScale))
		data.Weights, previous = append(data.Weights, rounded-previous), rounded
		if last.Value-first.Value >= len(outcomes) {
			data.Totals = append(data.Totals, outcome.Value)
		}
	}
	return data
}
