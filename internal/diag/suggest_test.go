package diag

import (
	"fmt"
	"testing"
)

func TestSuggest(t *testing.T) {
	known := []string{"title", "hitPoints", "div", "max", "ne", "or"}
	for name, nearest := range map[string]string{
		"titel": "title", "HITPOINT": "hitPoints", "mx": "max", "NE": "ne",
		"hp": "", "foo": "", "dex": "", "armour": "",
	} {
		expected := ""
		if nearest != "" {
			expected = fmt.Sprintf("; did you mean %q?", nearest)
		}
		if actual := Suggest(name, known); actual != expected {
			t.Errorf("%s gives %q, want %q", name, actual, expected)
		}
	}
}
