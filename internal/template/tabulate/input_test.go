package tabulate

import (
	"fmt"
	"testing"
)

func TestParseSeparatesNameFromOptions(t *testing.T) {
	t.Parallel()
	for text, expected := range map[string]string{
		"Slot 1 true|false":      `Slot 1 ["true" "false"]`,
		"Left hand 0 | 1.5":      `Left hand ["0" "1.5"]`,
		"size Very small|Large":  `size ["Very small" "Large"]`,
		"rank Level 1|Level 2":   `rank ["Level 1" "Level 2"]`,
		"Hit die: Tier 1|2":      `Hit die ["Tier 1" "2"]`,
		"Spell slot 2 0..4 by 2": `Spell slot 2 ["0" "2" "4"]`,
	} {
		input, err := ParseInput(text)
		if actual := fmt.Sprintf("%s %q", input.Name, input.Labels); err != nil || actual != expected {
			t.Errorf("%s: got %s, %v; expected %s", text, actual, err, expected)
		}
	}
}
