package check

import (
	"fmt"
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/verify/figure"
)

// maxListedChanges limits the figures that one diagnostic lists after its first.
const maxListedChanges = 20

// A changeGroup is the changes to figures that have one cause, and share a diagnostic.
type changeGroup struct {
	groupKey
	changes []documentChange
}

// groupKey has one field set, or none for a change whose cause is unknown.
type groupKey struct {
	// rule names the rule or data file that gives other values.
	rule string
	// move describes a renamed or moved section, row, column or rule.
	move string
}

type documentChange struct {
	figure.Change
	documentName string
}

// groupChanges groups the changes of all of a book's documents. globals has the book's rules and data, by name.
func groupChanges(documents []Document, globals map[string]any) (groups []changeGroup) {
	// A rule has changed if the same call of it gives another value. Other figures may have changed through their
	// inputs.
	changedRules := map[string]bool{}
	for _, document := range documents {
		for _, change := range document.Changes {
			if rules := change.Latest().ListRules(globals); change.Kind == figure.Changed &&
				change.Old.Call == change.New.Call && len(rules) == 1 {
				changedRules[rules[0]] = true
			}
		}
	}
	indexes := map[groupKey]int{}
	for _, document := range documents {
		for _, change := range document.Changes {
			key := findCause(change, globals, changedRules)
			index, exists := indexes[key]
			if !exists || key == (groupKey{}) {
				index, indexes[key], groups = len(groups), len(groups), append(groups, changeGroup{groupKey: key})
			}
			groups[index].changes = append(groups[index].changes, documentChange{change, document.Name})
		}
	}
	return groups
}

func findCause(change figure.Change, globals map[string]any, changedRules map[string]bool) groupKey {
	rules := change.Latest().ListRules(globals)
	if change.Kind == figure.Moved && change.Old.Location != change.New.Location {
		return groupKey{move: describeMove(change.Old.Location, change.New.Location)}
	}
	causes := slices.Concat(rules, listTracedRules(nil, change.Latest().Trace, map[*doc.Trace]bool{}))
	if i := slices.IndexFunc(causes, func(rule string) bool { return changedRules[rule] }); i >= 0 {
		return groupKey{rule: causes[i]}
	}
	if len(rules) == 0 {
		return groupKey{}
	}
	if change.Kind == figure.Moved {
		return groupKey{move: "the calls of " + rules[0] + " have changed"}
	}
	return groupKey{rule: rules[0]}
}

// listTracedRules appends the names of the rules that trace calls, at any depth.
func listTracedRules(names []string, trace *doc.Trace, seen map[*doc.Trace]bool) []string {
	if trace == nil || seen[trace] {
		return names
	}
	if seen[trace] = true; trace.Kind == doc.FromRule {
		names = append(names, trace.Name)
	}
	if trace.Receiver != nil {
		names = listTracedRules(names, trace.Receiver.Trace, seen)
	}
	for _, input := range trace.Inputs {
		names = listTracedRules(names, input.Trace, seen)
	}
	return names
}

// describeMove names the outermost part of a location that differs, so that all the figures under it share the text.
func describeMove(old, current figure.Location) string {
	oldPath, path := old.Headings(), current.Headings()
	for len(oldPath) > 1 && len(path) > 1 && oldPath[len(oldPath)-1] == path[len(path)-1] {
		oldPath, path = oldPath[:len(oldPath)-1], path[:len(path)-1]
	}
	switch {
	case old.Section != current.Section:
		return fmt.Sprintf("the section “%s” is now “%s”", strings.Join(oldPath, " › "), strings.Join(path, " › "))
	case old.Column != current.Column && old.InTable() && current.InTable():
		return fmt.Sprintf("the column “%s” is now “%s”", old.Column, current.Column)
	case old.InTable() && current.InTable():
		return fmt.Sprintf("the row “%s” is now “%s”", old.Row, current.Row)
	}
	return fmt.Sprintf("figures in “%s” have moved between a table and the text", path[len(path)-1])
}

func (g changeGroup) describe() diag.Diagnostic {
	// A diagnostic starts with a figure whose value differs, if there is one.
	i := max(0, slices.IndexFunc(g.changes, func(change documentChange) bool { return change.Kind != figure.Moved }))
	first, others := g.changes[i], slices.Delete(slices.Clone(g.changes), i, i+1)
	message := first.describe()
	switch {
	case g.move != "" && len(others) > 0:
		message = fmt.Sprintf("%s: %s; %d figures moved and kept their values", first.documentName, g.move,
			len(g.changes))
	case len(others) > 0:
		message += fmt.Sprintf("; %d more from %s:", len(others), g.rule)
		for _, change := range others[:min(len(others), maxListedChanges)] {
			message += fmt.Sprintf("\n    %s: %s", change.Latest().Pos, change.describe())
		}
		if len(others) > maxListedChanges {
			message += "\n    … --json lists them all"
		}
	}
	return diag.Errorf(first.Latest().Pos, "%s", message).WithCode(figureCodePrefix + string(first.Kind))
}

func (c documentChange) describe() string {
	old, current, latest := c.Old, c.New, c.Latest()
	var difference string
	switch {
	case c.Kind == figure.Changed:
		difference = fmt.Sprintf("was %s, now %s", old.Value, current.Value)
	case c.Kind == figure.Added:
		difference = current.Value + " is new"
	case c.Kind == figure.Removed:
		difference = old.Value + " was published and is gone"
	case old.Location == current.Location:
		difference = current.Value + " was published from " + old.Call
	case old.Name() == current.Name():
		difference = current.Value + " was published under " + old.Section
	default:
		difference = current.Value + " was published under " + old.Name()
	}
	call := latest.Call
	if latest.Origin == doc.Given {
		call = "given " + call
	}
	message := fmt.Sprintf("%s: %s: %s [%s]", c.documentName, latest.Name(), difference, call)
	if old != nil && current != nil {
		message += fmt.Sprintf(" (%s:%d)", old.Pos.File, old.Pos.Line)
	}
	return message
}
