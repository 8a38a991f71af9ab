package funcs

func listSheetFuncs() []Func {
	return []Func{
		{
			Usage: "field NAME [VALUES] [WHEN-BLANK]",
			Doc: "A [blank to fill in](sheets.md): text, or one of a range or a list. If VALUES depends on " +
				"other fields, the field is computed.",
			Example: `Strength: {{ field "STR 3..18" }}`, Output: "Strength: ____",
			ReturnsField: true,
		},
		{
			Usage: "sheet [NAME]",
			Doc: "The value of a field, as `sheet.STR` or `sheet \"Fast Talk\"`. An expression that uses it " +
				"prints as a computed field.",
			Example: `{{ field "STR 3..18" }} lifts {{ mul 10 sheet.STR }} kg.`, Output: "____ lifts ____ kg.",
			ReturnsField: true,
		},
		{
			Usage: "fieldTotal FIELD...",
			Doc: "The [total](sheets.md#totals) of fields, given as values, names or lists of names. " +
				"A blank field counts as 0.",
			Example:      `{{ field "A 0..9" }} + {{ field "B 0..9" }} = {{ fieldTotal "A" "B" }}`,
			Output:       "____ + ____ = ____",
			ReturnsField: true,
		},
	}
}
