package locale

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"rulebook/internal/diag"
)

// ParseOverride parses an author's message for key: text, or a table of plural forms.
func ParseOverride(key string, value any) (Message, error) {
	if getEnglishCatalog()[key] == nil {
		return nil, fmt.Errorf("there is no fixed word %q%s", key, diag.Suggest(key, Keys()))
	}
	message, err := parseMessage(value)
	if err != nil {
		return nil, fmt.Errorf("%s %w", key, err)
	}
	known := listPlaceholders(key)
	if len(message) > 1 && !slices.Contains(known, "{n}") {
		return nil, fmt.Errorf("%s counts nothing, so it must be text in quotes", key)
	}
	for _, category := range slices.Sorted(maps.Keys(message)) {
		for _, name := range placeholder.FindAllString(message[category], -1) {
			if !slices.Contains(known, name) {
				return nil, fmt.Errorf("%s has no value for %s; in English it is %q", key, name,
					getEnglishCatalog()[key][Other])
			}
		}
	}
	return message, nil
}

func parseMessage(value any) (Message, error) {
	forms, isTable := value.(map[string]any)
	if !isTable {
		forms = map[string]any{Other: value}
	}
	message := Message{}
	for _, category := range slices.Sorted(maps.Keys(forms)) {
		text, _ := forms[category].(string)
		switch {
		case !slices.Contains(categories[:], category):
			return nil, fmt.Errorf("has a form %q; the forms are zero, one, two, few, many and other", category)
		case strings.TrimSpace(text) == "" || strings.ContainsFunc(text, func(r rune) bool { return r < ' ' }):
			return nil, errors.New("must be one line of text in quotes")
		}
		message[category] = text
	}
	if message[Other] == "" {
		return nil, errors.New(`needs the form "other", for any count that has none of its own`)
	}
	return message, nil
}
