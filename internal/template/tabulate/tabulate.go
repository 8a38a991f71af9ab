// Package tabulate runs a rule over ranges of its inputs, or near the inputs of
// one call, whatever language it is written in.
package tabulate

import (
	"errors"
	"fmt"

	"rulebook/internal/doc"
	"rulebook/internal/template/rule"
	"rulebook/internal/template/value"
	"rulebook/internal/template/watchdog"
)

// MaxRows limits the combinations of one rule's inputs.
const MaxRows = 100_000

// CountRows returns how many combinations the inputs have.
func CountRows(inputs []Input) (int, error) {
	rowCount := 1
	for _, input := range inputs {
		if rowCount *= len(input.Values); rowCount > MaxRows {
			return 0,
				fmt.Errorf(`these inputs have over %d combinations, which is the limit; narrow a range, or step `+
					`through it as in "roll 5..100 by 5"`, MaxRows)
		}
	}
	return rowCount, nil
}

// VisitCombinations calls visit with every combination of inputs, the last varying fastest, and with the index of each
// value. It fails if a call exceeds its limits, or if every call fails, which indicates an error in the template.
func VisitCombinations(rules *rule.Set, inputs []Input, visit func(args []value.Value, indexes []int) error) error {
	rowCount, err := CountRows(inputs)
	if err != nil {
		return err
	}
	var firstError error
	failureCount, args, indexes := 0, make([]value.Value, len(inputs)), make([]int, len(inputs))
	computeIndexes := func(row int, indexes []int) {
		for i := len(inputs) - 1; i >= 0; i-- {
			indexes[i], row = row%len(inputs[i].Values), row/len(inputs[i].Values)
		}
	}
	timedOutRow := RunWithLimits(rules, DefaultLimits, rowCount, func(row int) bool {
		computeIndexes(row, indexes)
		for i, input := range inputs {
			args[i] = input.Values[indexes[i]]
		}
		err := visit(args, indexes)
		if err != nil {
			if failureCount++; firstError == nil {
				firstError = err
			}
		}
		return !errors.Is(err, watchdog.ErrLimitExceeded)
	})
	if timedOutRow < rowCount {
		indexes := make([]int, len(inputs))
		computeIndexes(timedOutRow, indexes)
		return fmt.Errorf("the rule does not return within its time and memory limits for %s; fix it, or narrow the "+
			"range", formatInputs(inputs, indexes))
	}
	if failureCount == rowCount {
		return firstError
	}
	return nil
}

// BuildTable returns what a rule gives for every combination of its inputs.
func BuildTable(rules *rule.Set, inputs []Input, apply ApplyFunc) (*doc.RuleTable, error) {
	rowCount, _ := CountRows(inputs) // VisitCombinations reports the error.
	table := &doc.RuleTable{Results: make([]string, 0, rowCount)}
	for _, input := range inputs {
		table.Inputs = append(table.Inputs, doc.RuleInput{Name: input.Name, Values: input.Labels})
	}
	err := VisitCombinations(rules, inputs, func(args []value.Value, _ []int) error {
		result, err := apply(args)
		table.Results = append(table.Results, Describe(result.Unwrap(), err))
		return err
	})
	if err != nil {
		return nil, err
	}
	return table, nil
}
