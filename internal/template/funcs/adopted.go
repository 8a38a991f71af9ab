package funcs

import (
	"fmt"
	"strings"
	"unicode"

	"rulebook/internal/diag"
	"rulebook/internal/source"
	"rulebook/internal/source/lazy"
	"rulebook/internal/template/value"
)

// CodeDisputed is the code of a disagreement between the page and the code that is not yet settled.
const CodeDisputed = "disputed"

// listAdoptedFuncs returns the functions that the adopt command writes.
func listAdoptedFuncs() []Func {
	return []Func{
		{
			Usage: "find FIELD VALUE LIST",
			Doc: "The one item whose field equals VALUE. It is an error if there is none, or more than one. " +
				"In a list of lists, the field is an index.",
			Example: `{{ (find "id" "bow" (list (dict "id" "axe" "cost" 9) (dict "id" "bow" "cost" 7))).cost }}`,
			Output:  "7", apply: findItem,
		},
		{
			Usage: "humanize KEY", Doc: "An identifier as words, with a capital first letter.",
			Example: `{{ humanize "wildSwing" }}, {{ humanize "LEFT_ARM" }}`, Output: "Wild swing, Left arm",
			apply: wrapFormatter(func(key string) string {
				return source.Capitalize(strings.Join(splitIdentifier(key), " "))
			}),
		},
		{
			Usage: "titleCase KEY", Doc: "An identifier or text as words, each with a capital first letter.",
			Example: `{{ titleCase "wildSwing" }}`, Output: "Wild Swing",
			apply: wrapFormatter(func(key string) string {
				words := splitIdentifier(key)
				for i, word := range words {
					words[i] = source.Capitalize(word)
				}
				return strings.Join(words, " ")
			}),
		},
		{
			Usage: "disputed TEXT [VALUE]",
			Doc: "Prints TEXT as typed Markdown. Unless VALUE prints the same, it is a " +
				"[disagreement](adopt.md#settling-a-disagreement), which fails `check`.",
			Example: `{{ disputed "+5" (signed 5) }}`, Output: "+5", apply: markDisputed, AffectsStructure: true,
		},
	}
}

func findItem(_ string, args []value.Value) (found value.Value, err error) {
	items, err := args[2].Items()
	if err != nil {
		return found, value.ArgumentError{Index: 2, Message: err.Error() + "; the list comes last"}
	}
	texts, err := printAll(args[:2])
	if err != nil {
		return found, err
	}
	count := 0
	for _, item := range items {
		// An item without the field does not match.
		if field, err := getFieldByPath(item, texts[0]); err == nil && matchesValue(field, args[1]) {
			found, count = item, count+1
		}
	}
	if count != 1 {
		return found, fmt.Errorf("find needs one item of %s whose %s is %s, but there are %d",
			args[2].Call, texts[0], texts[1], count)
	}
	return found, nil
}

var wordBoundaryPattern = lazy.Regexp(`([\p{Ll}\d])(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll})|(\p{Ll})(\d)`)

// splitIdentifier returns the lowercase words of a key in camelCase, snake_case or kebab-case.
func splitIdentifier(key string) []string {
	spaced := wordBoundaryPattern().ReplaceAllString(key, "$1$3$5 $2$4$6")
	return strings.FieldsFunc(strings.ToLower(spaced), func(r rune) bool {
		return r == '_' || r == '-' || unicode.IsSpace(r)
	})
}

var disputeNormalizer = strings.NewReplacer("−", "-", "–", "-", "--", "-", "+", "", `\`, "")

func markDisputed(_ string, args []value.Value) (value.Value, error) {
	texts, err := printAll(args)
	if err != nil {
		return value.Value{}, err
	}
	result := value.NewTyped(value.Markdown(texts[0]))
	message := "rulebook adopt found that the code contradicts this; correct one side, and adopt again"
	if len(args) > 1 {
		if strings.EqualFold(disputeNormalizer.Replace(texts[0]), disputeNormalizer.Replace(texts[1])) {
			return result, nil
		}
		message = fmt.Sprintf("the page says %s, and the code %s; correct one side, and adopt again", texts[0],
			texts[1])
	}
	result.Warning = new(diag.Warnf(diag.Pos{}, "%s", message).WithCode(CodeDisputed))
	return result, nil
}
