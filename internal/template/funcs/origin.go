package funcs

import (
	"maps"
	"slices"

	"rulebook/internal/doc"
	"rulebook/internal/template/value"
)

// AssertionError is the error of an assert that does not hold.
type AssertionError string

func (e AssertionError) Error() string { return string(e) }

func listOriginFuncs() []Func {
	return []Func{
		{
			Usage:   "given VALUE",
			Doc:     "Marks an input that you chose, such as a die in a worked example. `check` counts it apart.",
			Example: `She rolls {{ given 25 }}.`, Output: "She rolls 25.",
			apply: newOriginSetter(doc.Given),
		},
		{
			Usage:   "literal VALUE",
			Doc:     "Marks digits that are not a figure, such as a year. `check` counts them apart.",
			Example: `Founded in {{ literal 1851 }}.`, Output: "Founded in 1851.",
			apply: newOriginSetter(doc.Literal),
		},
		{
			Usage:   "assert CONDITION [CLAIM]",
			Doc:     "Stops the build if the condition is false. It guards a sentence that depends on a result.",
			Example: `{{ assert (gt 21 17) "she acts first" }}She acts first.`, Output: "She acts first.",
			apply: checkAssertion, AffectsStructure: true,
		},
		{
			Usage: "explains [#ID] RULE [INPUT...]",
			Doc: "Ties the next sentence, or the one with an id, to [a rule over a range](sentences.md). " +
				"`check` points here when a result changes.",
			Example:    `{{ explains max "first 1..6" "second 1..6" }}Keep the higher die.`,
			Output:     "Keep the higher die.",
			TakesRange: true,
		},
		{
			Usage: "explainsSource [#ID] FILE NAME",
			Doc: "Ties the next sentence, or the one with an id, to [the code of a " +
				"function](sentences.md#code-that-cannot-run) " +
				"that cannot be run.",
			Example: `{{ explainsSource "actor.go" "Actor.ApplyDamage" }}Armor applies first.`,
			Output:  "Armor applies first.",
		},
		{
			Usage: "formula TEXT RULE [INPUT...]",
			Doc: "Prints a [formula](sentences.md#formulas), and stops the build unless it equals the rule for " +
				"every combination of the inputs.",
			Example: `{{ formula "ceil((CON + SIZ) / 2)" hitPoints "CON 3..18" "SIZ 3..18" }}`,
			Output:  "ceil((CON + SIZ) ÷ 2)", TakesRange: true,
		},
	}
}

func newOriginSetter(origin doc.Origin) applyFunc {
	return func(_ string, args []value.Value) (value.Value, error) { return setOrigin(args[0], origin), nil }
}

// setOrigin sets the origin of every typed value in v. Other origins are unchanged.
func setOrigin(v value.Value, origin doc.Origin) value.Value {
	if v.Origin != doc.Typed {
		return v
	}
	v.Origin = origin
	switch x := v.V.(type) {
	case value.List:
		items := slices.Clone(x)
		for i, item := range items {
			items[i] = setOrigin(item, origin)
		}
		v.V = items
	case *value.Dict:
		fields := maps.Clone(x.Values)
		for key, field := range fields {
			fields[key] = setOrigin(field, origin)
		}
		v.V = &value.Dict{Keys: x.Keys, Values: fields}
	}
	return v
}

func checkAssertion(_ string, args []value.Value) (value.Value, error) {
	condition, description := args[0], "this claim"
	if missing, ok := condition.V.(value.Missing); ok {
		return value.Value{}, missing
	}
	if _, isString := condition.V.(string); isString && condition.Origin == doc.Typed {
		// Typed text is always true, so such an assert could never fail.
		return value.Value{}, value.ArgumentError{Message: "assert takes the condition first, and then the claim"}
	}
	if len(args) > 1 {
		text, err := printArgument(args, 1)
		if err != nil {
			return value.Value{}, err
		}
		description = "“" + text + "”"
	}
	if !condition.IsTruthy() {
		return value.Value{},
			AssertionError(description + " is not true under the rules: " + condition.Call + " is false")
	}
	return value.NewTyped(""), nil
}
