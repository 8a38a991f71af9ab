package tabulate

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"rulebook/dice"
	"rulebook/internal/template/rule"
	"rulebook/internal/template/value"
)

// ApplyFunc evaluates a rule for one combination of its inputs.
type ApplyFunc func(args []value.Value) (value.Value, error)

// visitResults calls visit with each result, its description and the indexes of its inputs. It fails if any combination
// does.
func visitResults(
	rules *rule.Set, inputs []Input, apply ApplyFunc, visit func(result any, text string, indexes []int),
) error {
	var firstError error
	err := VisitCombinations(rules, inputs, func(args []value.Value, indexes []int) error {
		result, err := apply(args)
		if err == nil {
			visit(result.Unwrap(), Describe(result.Unwrap(), nil), indexes)
		} else if firstError == nil {
			firstError = fmt.Errorf("for %s: %w", formatInputs(inputs, indexes), err)
		}
		return err
	})
	if err != nil {
		return err
	}
	return firstError
}

func formatInputs(inputs []Input, indexes []int) string {
	var parts []string
	for i, input := range inputs {
		parts = append(parts, input.Name+" "+input.Labels[indexes[i]])
	}
	return strings.Join(parts, ", ")
}

// Band is a range of consecutive input values for which a rule returns the same result.
type Band struct{ Low, High, Result any }

// ComputeBands returns a rule's bands over its one input.
func ComputeBands(rules *rule.Set, inputs []Input, apply ApplyFunc) ([]Band, error) {
	if len(inputs) != 1 {
		return nil, errors.New("bandsOf takes one input; fix the others in parentheses, as in (rule 50 .roll)")
	}
	var bands []Band
	var previousText string
	err := visitResults(rules, inputs, apply, func(result any, text string, indexes []int) {
		v := inputs[0].Values[indexes[0]].Unwrap()
		if len(bands) == 0 || text != previousText {
			bands, previousText = append(bands, Band{Low: v, Result: result}), text
		}
		bands[len(bands)-1].High = v
	})
	if err != nil {
		return nil, err
	}
	return bands, nil
}

// Odds are the exact chances of a rule's results.
type Odds struct {
	// Outcomes are in ascending order if they are numbers, and otherwise in order of first occurrence.
	Outcomes []Outcome
}

// Outcome is one result of a rule, and its chance.
type Outcome struct {
	Result any
	Chance dice.Probability
}

// ComputeOdds weights each result by the Weights of its inputs. The values of an input with no Weights are equally
// likely.
func ComputeOdds(rules *rule.Set, inputs []Input, apply ApplyFunc) (Odds, error) {
	type tally struct {
		result any
		weight big.Int
	}
	var tallies []*tally
	byText, total := map[string]*tally{}, new(big.Int)
	err := visitResults(rules, inputs, apply, func(result any, text string, indexes []int) {
		if byText[text] == nil {
			byText[text] = &tally{result: result}
			tallies = append(tallies, byText[text])
		}
		weight := big.NewInt(1)
		for i, input := range inputs {
			if input.Weights != nil {
				weight.Mul(weight, input.Weights[indexes[i]])
			}
		}
		byText[text].weight.Add(&byText[text].weight, weight)
		total.Add(total, weight)
	})
	if err != nil {
		return Odds{}, err
	}
	var odds Odds
	for _, t := range tallies {
		odds.Outcomes = append(odds.Outcomes,
			Outcome{t.result, dice.ProbabilityOf(new(big.Rat).SetFrac(&t.weight, total))})
	}
	slices.SortStableFunc(odds.Outcomes, func(a, b Outcome) int {
		x, _ := value.ToFloat(a.Result)
		y, _ := value.ToFloat(b.Result)
		return cmp.Compare(x, y)
	})
	return odds, nil
}

// Chance returns the probability of result. A value with a String method equals its text.
func (o Odds) Chance(result any) dice.Probability {
	text := Describe(result, nil)
	return o.sumChances(func(result any) bool {
		name, err := value.Print(result)
		return err == nil && name == text || Describe(result, nil) == text
	})
}

// AtLeast returns the probability of a result of minimum or more.
func (o Odds) AtLeast(minimum float64) (dice.Probability, error) {
	return o.sumChances(func(result any) bool { return toFloatOrZero(result) >= minimum }), o.checkNumeric()
}

// AtMost returns the probability of a result of maximum or less.
func (o Odds) AtMost(maximum float64) (dice.Probability, error) {
	return o.sumChances(func(result any) bool { return toFloatOrZero(result) <= maximum }), o.checkNumeric()
}

// Mean is the average result.
func (o Odds) Mean() (dice.Average, error) {
	sum := new(big.Rat)
	for _, outcome := range o.Outcomes {
		if n := new(big.Rat).SetFloat64(toFloatOrZero(outcome.Result)); n != nil {
			sum.Add(sum, n.Mul(n, outcome.Chance.Rat()))
		}
	}
	mean, _ := sum.Float64()
	return dice.Average(mean), o.checkNumeric()
}

func (o Odds) sumChances(matches func(result any) bool) dice.Probability {
	sum := new(big.Rat)
	for _, outcome := range o.Outcomes {
		if matches(outcome.Result) {
			sum.Add(sum, outcome.Chance.Rat())
		}
	}
	return dice.ProbabilityOf(sum)
}

func toFloatOrZero(v any) float64 {
	n, _ := value.ToFloat(v) // checkNumeric reports a value that is not a number.
	return n
}

func (o Odds) checkNumeric() error {
	for _, outcome := range o.Outcomes {
		if _, ok := value.ToFloat(outcome.Result); !ok {
			return fmt.Errorf("the rule returns %s, which is not a number", Describe(outcome.Result, nil))
		}
	}
	return nil
}
