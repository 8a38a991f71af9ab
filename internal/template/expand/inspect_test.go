package expand_test

import (
	"slices"
	"testing"

	"rulebook/internal/diag"
	"rulebook/internal/source"
	"rulebook/internal/template/expand"
	"rulebook/internal/template/rule"
	"rulebook/internal/template/value"
)

func TestInspectEvaluatesTheValidActionsOfHalfTypedText(t *testing.T) {
	t.Parallel()
	library, _ := expand.NewLibrary(&rule.Set{Values: map[string]any{"speed": 30}}, diag.Pos{}, nil, nil)
	for _, broken := range []string{
		"", "{{", "{{ spe", "{{ (speed }}", `{{ print "é }}`, `{{ print "é`, "{{ if true }}", "{{ if }}", "{{ end }}",
		"{{ $y }}", "{{ $y := }}{{ $y }}", "{{ speed + 1 }}", "{{ unknown }}", "{{ else }}",
		"{{ range }}{{ end }}", "{{/*",
	} {
		text := "{{ $x := speed }}" + broken + "\n{{ add $x (inc 1) }}\n"
		var values []any
		library.Inspect(&source.File{Text: text}, func(event expand.Event) bool {
			if _, isNumber := value.ToFloat(event.Value.V); isNumber && event.Kind == expand.ActionEvent {
				values = append(values, event.Value.V, event.ActionOffset)
			}
			return true
		})
		if expected := []any{30, 0, 32, len(text) - 21}; !slices.Equal(values, expected) {
			t.Errorf("with %q the values and offsets are %v, expected %v", broken, values, expected)
		}
	}
}
