package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"rulebook/dice"
	"rulebook/internal/locale"
	"rulebook/internal/numeral"
	"rulebook/internal/template/funcs"
)

func (a *app) newOddsCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "odds DICE",
		Short: "Print the exact odds of a roll",
		Long: "Print the exact odds of each total: for sums, multiples, kept dice, success-counting pools,\n" +
			"d66 and Fudge dice, " +
			"dice that explode, are rerolled or have their own faces,\n" +
			"and the best or worst of several rolls.\n" +
			"Put -- before notation that starts with a minus.",
		Example: "  rulebook odds '2d6+3'\n  rulebook odds '4d6kh3'\n  rulebook odds --json '6d10>=8'",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			roll, err := dice.Parse(strings.Join(args, " "))
			if err != nil {
				return usageError{err}
			}
			odds, err := roll.Odds()
			if err != nil {
				return usageError{err}
			}
			if asJSON {
				return writeOddsJSON(a.stdout, roll, odds)
			}
			return writeOddsTable(a.stdout, roll, odds)
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "write the odds as JSON")
	return command
}

func writeOddsTable(w io.Writer, roll dice.Expr, odds dice.Odds) error {
	out := bufio.NewWriter(w)
	// Longer counts would make the table too wide. The JSON always has them.
	const maxCountDigits = 15
	outcomes, total := odds.Outcomes(), odds.Total().String()
	isUnbounded := outcomes[0].OrLess || outcomes[len(outcomes)-1].OrMore
	showCounts := len(total) <= maxCountDigits && !isUnbounded
	fmt.Fprintf(out, "%v: mean %v", roll, odds.Mean())
	if mean := odds.ExactMean(); (showCounts || isUnbounded && len(mean.RatString()) <= maxCountDigits) &&
		100%mean.Denom().Int64() != 0 {
		fmt.Fprintf(out, " (%s)", numeral.ToTrueMinus(mean.RatString()))
	}
	if showCounts && total != "1" {
		fmt.Fprintf(out, ", over %s equally likely rolls", total)
	}
	fmt.Fprint(out, "\n\n")

	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	writeRow := func(total, count, rest string) {
		if showCounts {
			total += "\t" + count
		}
		fmt.Fprintf(table, "%s\t%s\n", total, rest)
	}
	peak := 0.0
	for _, o := range outcomes {
		peak = max(peak, o.Chance.Float64())
	}
	writeRow("Total", "Ways", "Chance\tAt least\tAt most\t")
	for _, o := range outcomes {
		cells := []string{
			o.Chance.Percent(2), o.AtLeast.Percent(2), o.AtMost.Percent(2), "  " + drawBar(o.Chance.Float64()/peak),
		}
		writeRow(funcs.FormatOutcomeLabel(locale.Locale{}, o), o.Ways.String(), strings.Join(cells, "\t"))
	}
	_ = table.Flush() // out retains any write error.
	return out.Flush()
}

// drawBar returns a bar of fraction times the full width, in eighths of a character and at least one eighth.
func drawBar(fraction float64) string {
	const width = 24
	eighths := max(int(math.Round(fraction*width*8)), 1)
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

func writeOddsJSON(w io.Writer, roll dice.Expr, odds dice.Odds) error {
	type outcome struct {
		Value   int     `json:"value"`
		Ways    string  `json:"ways"`
		Chance  float64 `json:"chance"`
		AtLeast float64 `json:"atLeast"`
		AtMost  float64 `json:"atMost"`
		OrMore  bool    `json:"orMore,omitempty"`
		OrLess  bool    `json:"orLess,omitempty"`
	}
	var outcomes []outcome
	for _, o := range odds.Outcomes() {
		outcomes = append(outcomes, outcome{o.Value, o.Ways.String(), o.Chance.Float64(), o.AtLeast.Float64(),
			o.AtMost.Float64(), o.OrMore, o.OrLess})
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(struct {
		Dice      dice.Expr    `json:"dice"`
		Min       int          `json:"min"`
		Max       int          `json:"max"`
		Mean      dice.Average `json:"mean"`
		ExactMean string       `json:"exactMean"`
		Total     string       `json:"total"`
		Outcomes  []outcome    `json:"outcomes"`
	}{roll, roll.Min(), roll.Max(), odds.Mean(), odds.ExactMean().RatString(), odds.Total().String(), outcomes})
}
