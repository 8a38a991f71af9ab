package analysis

import (
	"fmt"
	"slices"
	"strings"

	"rulebook/internal/template/expand"
	"rulebook/internal/template/funcs"
	"rulebook/internal/template/value"
	"rulebook/internal/verify/rolltable"
)

// maxHoverRows limits the results, fields or dice totals that a hover lists.
const maxHoverRows = 25

// describeCursor returns Markdown about the name or the dice at c, or "".
func describeCursor(c *cursor) string {
	if !c.hasTemplates() {
		return ""
	}
	if _, _, isInString := c.findString(); c.action == nil || isInString {
		return describeDice(c.getLine())
	}
	if c.wordStart == c.wordEnd {
		return ""
	}
	word, events := c.getWord(), c.listWordEvents()
	var heading string
	switch _, isRule := c.library.Globals()[word]; {
	case c.isAtField():
		if len(events) > 0 {
			heading = c.findMemberDeclaration(events[0].Receiver, word).format()
		}
	case isRule:
		heading = c.listRuleDeclarations()[word].format()
		if len(events) == 0 { // The action failed, or is in a branch that was not taken.
			if result, ok := c.evaluateExpression(word); ok {
				events = append(events, expand.Event{Value: result})
			}
		}
	case funcs.GetFuncsByName()[word] != nil:
		heading = describeFunction(funcs.GetFuncsByName()[word])
	}
	sections := slices.DeleteFunc([]string{heading, describeResults(c, events)}, func(s string) bool { return s == "" })
	return strings.Join(sections, "\n\n")
}

// describeFunction returns the manual's entry for f.
func describeFunction(f *funcs.Func) string {
	return formatCodeBlock("", f.Usage) + "\n\n" + manualLinkPattern().ReplaceAllString(f.Doc, "$1") +
		"\n\n" + formatCodeBlock("", f.Example) + "\n\nprints\n\n" + formatCodeBlock("", f.Output)
}

func formatCodeBlock(language, code string) string {
	fence := "```"
	for strings.Contains(code, fence) {
		fence += "`"
	}
	return fence + language + "\n" + strings.TrimSpace(code) + "\n" + fence
}

// describeResults lists each distinct call among events with its value. A single result is shown with its parts, or
// with
// its odds if it is dice.
func describeResults(c *cursor, events []expand.Event) string {
	var lines []string
	for _, event := range events {
		if text := formatValue(c.library.Locale, event.Value); text != "" {
			lines = appendDistinct(lines, strings.TrimPrefix(shortenText(event.Value.Call)+" = "+text, " = "))
		}
	}
	if len(lines) == 0 {
		return ""
	}
	odds := ""
	if result := events[0].Value; len(lines) == 1 {
		if text, err := value.Print(result.V); err == nil {
			odds = describeDice(text, 0)
		} else {
			parts, _, _ := result.Parts()
			for _, part := range parts {
				lines = append(lines, fmt.Sprintf("  %v: %s", part.Key.V, formatValue(c.library.Locale, part.Item)))
			}
		}
	}
	if len(lines) > maxHoverRows {
		lines = append(lines[:maxHoverRows], "…")
	}
	return strings.TrimSpace(formatCodeBlock("", strings.Join(lines, "\n")) + "\n\n" + odds)
}

// describeDice returns the odds of the dice notation at offset in line, or "".
func describeDice(line string, offset int) string {
	for _, reference := range rolltable.FindDice(line) {
		if offset < reference.Start || offset > reference.End {
			continue
		}
		odds, err := reference.Dice.Odds()
		if err != nil {
			return ""
		}
		var text strings.Builder
		fmt.Fprintf(&text, "`%v`: mean %v\n\n| Total | Chance | At least |\n|--:|--:|--:|\n", reference.Dice,
			odds.Mean())
		outcomes := odds.Outcomes()
		// Of many totals, evenly spaced ones are listed.
		for i := 0; i < len(outcomes); i += (len(outcomes) + maxHoverRows - 1) / maxHoverRows {
			o := outcomes[i]
			fmt.Fprintf(&text, "| %d | %s | %s |\n", o.Value, o.Chance.Percent(1), o.AtLeast.Percent(1))
		}
		return text.String()
	}
	return ""
}
