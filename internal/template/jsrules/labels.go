package jsrules

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/source"
	"rulebook/internal/source/metadata"
	"rulebook/internal/template/rule"
	"rulebook/internal/template/value"
)

// localizeName is the name of the rule that is added when the book has a language file.
const localizeName = "localize"

// labels is a language file, with nested keys joined by dots.
type labels struct {
	file  string
	texts map[string]string
}

func readLabels(root *source.Root, reference rule.FileReference) (*labels, diag.List) {
	file, diagnostics := root.ReadText(reference.Path, reference.Pos)
	if file == nil {
		return nil, diagnostics
	}
	format := metadata.JSON
	if extension := strings.ToLower(filepath.Ext(reference.Path)); extension == ".yaml" || extension == ".yml" {
		format = metadata.YAML
	}
	tree, err := metadata.Parse(file.Text, format)
	if syntaxError, ok := errors.AsType[*metadata.Error](err); ok {
		return nil, append(diagnostics, diag.Errorf(file.Pos(syntaxError.Offset),
			"a language file must be a JSON or YAML object whose values are strings, but this is %v", err))
	}
	l := &labels{file: filepath.ToSlash(reference.Path), texts: map[string]string{}}
	if !l.add("", tree, new(maxLabelCount)) {
		return nil,
			append(diagnostics, diag.Errorf(file.Pos(0), "this file is over the limit of %d labels", maxLabelCount))
	}
	return l, diagnostics
}

// maxLabelCount includes the entries that YAML aliases repeat.
const maxLabelCount = 1_000_000

// add adds the texts of tree under prefix. It reports false once it has used up remainingCount.
func (l *labels) add(prefix string, tree *metadata.Node, remainingCount *int) bool {
	for _, entry := range tree.Entries() {
		if entry.Kind == metadata.Scalar {
			l.texts[prefix+entry.Key] = entry.Text
		}
		if *remainingCount--; *remainingCount < 0 || !l.add(prefix+entry.Key+".", entry, remainingCount) {
			return false
		}
	}
	return true
}

var placeholderPattern = regexp.MustCompile(`\{[^{}\s]+\}`)

// localize is the rule. It takes a key and, for a text such as "Level {n}", a record.
func (l *labels) localize(args []any) (any, error) {
	if len(args) == 0 || len(args) > 2 {
		return nil, errors.New("expected a key, and a dict if its label has placeholders")
	}
	key := fmt.Sprint(args[0])
	text, found := l.texts[key]
	if !found {
		return nil,
			fmt.Errorf("%s has no label %q%s", l.file, key, diag.Suggest(key, slices.Collect(maps.Keys(l.texts))))
	}
	if len(args) == 1 {
		return text, nil
	}
	var joinedError error
	return placeholderPattern.ReplaceAllStringFunc(text, func(braced string) string {
		field, err := value.Value{V: args[1], Call: "argument 2"}.Field(braced[1:len(braced)-1], nil)
		if err == nil {
			braced, err = value.Print(field.V)
		}
		joinedError = errors.Join(joinedError, err)
		return braced
	}), joinedError
}
