package funcs

import (
	"fmt"
	"strings"

	"rulebook/dice"
	"rulebook/internal/doc"
	"rulebook/internal/locale"
	"rulebook/internal/numeral"
	"rulebook/internal/template/value"
)

// maxBarCount is the maximum number of bars in a plot. More are illegible in one column.
const maxBarCount = 400

func listDiceFuncs() []Func {
	return []Func{
		{
			Usage: "odds DICE",
			Doc: "The exact odds of dice, with `.Chance N`, `.AtLeast N`, `.AtMost N`, `.Between LOW HIGH`, " +
				"`.Mean` and `.Outcomes`. They count as computed. In arithmetic and comparisons a chance is a " +
				"number from 0 to 1, and `sub 1` of one is a chance.",
			Example: `{{ (odds "2d6").AtLeast 10 }}, {{ (odds "4d6kh3").Mean }}`, Output: "16.7%, 12.24",
			estimateSteps: estimateOddsSteps, apply: wrapRule(dice.Expr.Odds), IsRule: true,
		},
		{
			Usage: "oddsOf RULE INPUT...",
			Doc: "The exact odds of [a rule over dice](sentences.md#bands-and-odds-of-a-rule), with `.Chance " +
				"RESULT`, `.AtLeast N`, `.AtMost N`, `.Mean` and `.Outcomes`.",
			Example: `{{ (oddsOf gt "attack 2d6" "defense d6").Chance true }}`, Output: "83.8%",
			TakesRange: true,
		},
		{
			Usage: "bandsOf RULE INPUT",
			Doc: "The ranges of an input for which [a rule](sentences.md#bands-and-odds-of-a-rule) gives one " +
				"result, each with `.Low`, `.High` and `.Result`.",
			Example:    `{{ range bandsOf (gt .roll 4) "roll d6" }}{{ span .Low .High }} {{ .Result }}. {{ end }}`,
			Output:     "1–4 false. 5–6 true. ",
			TakesRange: true,
		},
		{
			Usage: "plotOdds DICE", Doc: "Draws the chance of each total as bars. In Markdown it is a table.",
			Example: `{{ plotOdds "d2" }}`,
			Output: "<!-- plot bars -->\n\nTable: Odds of 1d2\n\n| Total | Chance |\n|--:|--:|\n| 1 | 50% |\n" +
				"| 2 | 50% |\n",
			estimateSteps: estimateOddsSteps, applyLocalized: plotOdds, IsRule: true, AffectsStructure: true,
		},
		{
			Usage: "plot KIND",
			Doc: "Draws the table below it as `lines`, `bars` or `stacked` areas. The first column is the x " +
				"axis, so a `range` over a rule gives its curve.",
			Example: `{{ plot "lines" }}`, Output: "<!-- plot lines -->",
			apply: wrapFormatter(formatPlotDirective), AffectsStructure: true,
		},
	}
}

// wrapRule adapts fn as a built-in whose result has the origin Computed.
func wrapRule(fn any) applyFunc {
	return func(name string, args []value.Value) (value.Value, error) {
		result, err := value.Call(name, fn, args)
		return value.NewResult(result, doc.Computed, name, args), err
	}
}

func formatPlotDirective(kind doc.PlotKind) (value.Markdown, error) {
	if kind != doc.PlotLines && kind != doc.PlotBars && kind != doc.PlotStacked {
		return "", fmt.Errorf(`the kind must be "lines", "bars" or "stacked", not %q`, kind)
	}
	return value.Markdown("<!-- plot " + kind + " -->"), nil
}

func plotOdds(l locale.Locale, name string, args []value.Value) (value.Value, error) {
	result, err := wrapRule(func(expr dice.Expr) (value.Markdown, error) {
		return formatOddsTable(l, expr)
	})(name, args)
	return markLocalized(result, result.V), err
}

func formatOddsTable(l locale.Locale, expr dice.Expr) (value.Markdown, error) {
	odds, err := expr.Odds()
	if err != nil {
		return "", err
	}
	outcomes := odds.Outcomes()
	if len(outcomes) > maxBarCount {
		return "", fmt.Errorf("%v has %d totals, over the limit of %d for a plot", expr, len(outcomes), maxBarCount)
	}
	directive, err := formatPlotDirective(doc.PlotBars)
	var table strings.Builder
	translate := func(key string, values ...any) string { return escapeCell(l.Translate(key, values...)) }
	fmt.Fprintf(&table, "\n\nTable: %s\n\n| %s | %s |\n|--:|--:|\n", translate("odds_of", expr), translate("total"),
		translate("chance"))
	for _, outcome := range outcomes {
		fmt.Fprintf(&table, "| %s | %s |\n", escapeCell(FormatOutcomeLabel(l, outcome)),
			l.LocalizeNumbers(outcome.Chance.String()))
	}
	return directive + value.Markdown(table.String()), err
}

// escapeCell escapes Markdown in a translated message, which a book may override.
var escapeCell = strings.NewReplacer(`\`, `\\`, "|", `\|`, "*", `\*`, "_", `\_`, "`", "\\`", "[", `\[`, "<", `\<`, "&",
	`\&`, "{", `\{`).Replace

// FormatOutcomeLabel returns the total of outcome, with "or more" or "or less" for an unbounded tail.
func FormatOutcomeLabel(l locale.Locale, outcome dice.Outcome) string {
	total := numeral.FormatInteger(outcome.Value)
	switch {
	case outcome.OrMore:
		return l.Translate("or_more", total)
	case outcome.OrLess:
		return l.Translate("or_less", total)
	}
	return total
}

// estimateOddsSteps returns the cost of computing odds, which grows with the number of dice, the spread of their totals
// and the number kept.
func estimateOddsSteps(args []value.Value) int {
	text, _ := value.Print(args[0].V) // The call has already parsed this argument.
	expr, _ := dice.Parse(text)
	count, spread := 0, 0
	for _, term := range expr.Terms() {
		if term.Explodes || term.Rolls() != nil {
			spread += 500
		}
		count += term.Count
		spread += term.Count * term.Sides
		if term.Keep > 0 {
			spread += term.Count * term.Sides * term.Keep / 4
		}
	}
	return 50 + spread*(count+4)/4
}
