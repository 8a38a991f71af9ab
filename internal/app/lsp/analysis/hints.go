package analysis

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/locale"
	"rulebook/internal/template/expand"
	"rulebook/internal/template/form"
	"rulebook/internal/template/funcs"
	"rulebook/internal/template/value"
	"rulebook/internal/verify/figure"
)

// Hint is the value of the action that ends at Pos.
type Hint struct {
	Pos   diag.Pos
	Label string
}

// maxHintValues limits the distinct values that are shown for an action that runs several times.
const maxHintValues = 3

func listHints(c *cursor, requested Range, checked *checkResult) (hints []Hint) {
	if !c.hasTemplates() {
		return nil
	}
	values := map[int][]string{}
	c.inspectFile(c.file, func(event expand.Event) bool {
		if known := values[event.ActionOffset]; event.Kind == expand.ActionEvent && len(known) <= maxHintValues {
			values[event.ActionOffset] = appendDistinct(known, formatHintValue(c, event))
		}
		return true
	})
	published := map[diag.Pos][]string{}
	for _, document := range checked.documents {
		for _, change := range document.Changes {
			if change.Kind == figure.Changed && change.New.Branch() == "" {
				published[change.New.Pos] = appendDistinct(published[change.New.Pos], shortenText(change.Old.Value))
			}
		}
	}
	for action := range expand.ScanActions(c.file.Text) {
		end := c.file.Pos(action.End)
		if len(values[action.Start]) == 0 || end.Line < requested.Start.Line || end.Line > requested.End.Line {
			continue
		}
		label := joinValues(values[action.Start], maxHintValues)
		if oldValues := published[c.file.Pos(action.Start)]; len(oldValues) > 0 {
			label += " (published: " + joinValues(oldValues, maxHintValues) + ")"
		}
		hints = append(hints, Hint{end, label})
	}
	return hints
}

// formatHintValue returns "" for a value that the action itself spells out, as in {{ given 25 }}.
func formatHintValue(c *cursor, event expand.Event) string {
	text := formatValue(c.library.Locale, event.Value)
	code, _, _ := strings.Cut(event.File.Text[event.Offset:], "}}")
	words := strings.Fields(code)
	isMarked := event.Value.Origin == doc.Given || event.Value.Origin == doc.Literal
	if last := len(words) - 1; isMarked && last > 0 && strings.Trim(words[last], `"`) == text {
		return ""
	}
	return text
}

// formatValue returns v on one short line: as the book prints it if it is printable, and otherwise its kind.
func formatValue(l locale.Locale, v value.Value) string {
	if _, isMissing := v.V.(value.Missing); v.V == nil || isMissing || form.IsUnknown(v) {
		return ""
	}
	if text, err := value.Print(funcs.Localize(l, v).V); err == nil {
		return shortenText(text)
	}
	if kind := reflect.ValueOf(v.V).Kind(); kind == reflect.Slice || kind == reflect.Array {
		length, _ := v.Len()
		return fmt.Sprintf("a list of %d", length)
	}
	if name := value.GetRecordName(v.V); name != "" {
		return "{" + shortenText(name) + "}"
	}
	return value.DescribeKind(v.V)
}

func shortenText(text string) string {
	const maxRunes = 40
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > maxRunes {
		return string(runes[:maxRunes-1]) + "…"
	}
	return string(runes)
}

// appendDistinct appends text unless it is empty or among texts.
func appendDistinct(texts []string, text string) []string {
	if text == "" || slices.Contains(texts, text) {
		return texts
	}
	return append(texts, text)
}

func joinValues(values []string, maxCount int) string {
	if len(values) > maxCount {
		return strings.Join(values[:maxCount], ", ") + ", …"
	}
	return strings.Join(values, ", ")
}
