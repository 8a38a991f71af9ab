package funcs

import (
	"errors"
	"fmt"
	"math/big"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/numeral"
	"rulebook/internal/source"
	"rulebook/internal/template/value"
)

func listDataFuncs() []Func {
	return append(listQueryFuncs(),
		Func{
			Usage: "round [PLACES] NUMBER",
			Doc: "The nearest integer, or the nearest number with PLACES decimal places. Halves go away from " +
				"zero, and −2 places gives hundreds.",
			Example: `{{ round 2.5 }}, {{ round 1 2.25 }}, {{ round -2 1250 }}`, Output: "3, 2.3, 1300",
			apply: roundNumber,
		},
		Func{
			Usage:   "replace OLD NEW TEXT",
			Doc:     "Text with each OLD changed to NEW. It keeps its origin, unless NEW brings a number of its own.",
			Example: `{{ replace "ft." "feet" "30 ft." }}`, Output: "30 feet", apply: replaceText,
		},
		Func{
			Usage: "compendium PACK",
			Doc: "The documents of a [Foundry pack](data.md#foundry-packs), from every file and subdirectory of " +
				"PACK. " +
				"Folders are left out.",
			Example: `{{ range compendium (dict "cantrips" (list (dict "_id" "a1" "name" "Fire Bolt"))) }}` +
				`{{ .name }}{{ end }}`,
			Output: "Fire Bolt", apply: listCompendium,
		},
		Func{
			Usage:   "chapter NAME",
			Doc:     "Starts a [chapter of its own](data.md#a-chapter-for-each-record), whose URL ends in the name.",
			Example: `{{ chapter "Fire Bolt" }}`, Output: chapterOpen + "fire-bolt" + chapterClose,
			apply: formatChapterMarker, AffectsStructure: true,
		},
	)
}

// roundNumber keeps the origin of the number. That of the decimal places is ignored.
func roundNumber(name string, args []value.Value) (value.Value, error) {
	last, decimalPlaces := len(args)-1, int64(0)
	if last > 0 {
		var ok bool
		if decimalPlaces, ok = value.ToInteger(args[0].V); !ok ||
			max(decimalPlaces, -decimalPlaces) > maxDecimalPlaces {
			return value.Value{}, value.ArgumentError{
				Message: fmt.Sprintf("round takes PLACES first, from −%d to %[1]d, and then NUMBER", maxDecimalPlaces),
			}
		}
	}
	n, err := ToRational(args[last].V)
	if err != nil {
		return value.Value{}, value.ArgumentError{Index: last, Message: "round: " + err.Error()}
	}
	scale, _ := new(big.Rat).SetString(fmt.Sprintf("1e%d", decimalPlaces)) // Both strings are valid numbers.
	n.SetString(n.Mul(n, scale).FloatString(0))
	result, err := convertToNative(n.Quo(n, scale))
	return value.NewDerived(result, args[last].Origin, name, args), err
}

func replaceText(name string, args []value.Value) (value.Value, error) {
	texts, err := printAll(args)
	if err != nil {
		return value.Value{}, err
	}
	old, replacement, text := texts[0], texts[1], texts[2]
	if old == "" {
		return value.Value{}, value.ArgumentError{Message: "replace needs a nonempty OLD"}
	}
	count := strings.Count(text, old)
	if count*len(replacement) > maxTextLength {
		return value.Value{}, errTooLong
	}
	changed := strings.ReplaceAll(text, old, replacement)
	result := args[2].WithValue(changed)
	if count > 0 && (ContainsNumber(args[1], replacement) || numeral.HasNumberWord(replacement)) {
		parts := []value.Value{args[1], args[2]}
		result = newJoinedText(changed, name, args, parts, []string{replacement, strings.ReplaceAll(text, old, " ")})
	}
	if _, isMarkdown := args[2].V.(value.Markdown); isMarkdown {
		result.V = value.Markdown(changed)
	}
	return result, nil
}

// A chapter marker is an HTML comment, so that it is invisible if it reaches the output.
const chapterOpen, chapterClose = "<!-- chapter ", " -->"

func formatChapterMarker(_ string, args []value.Value) (value.Value, error) {
	name, err := printArgument(args, 0)
	if err != nil {
		return value.Value{}, err
	}
	address := doc.NormalizeAnchor(source.Clean(name))
	if address == "" {
		return value.Value{}, errors.New("chapter needs a name with a letter or a digit in it")
	}
	return value.NewTyped(value.Markdown(chapterOpen + address + chapterClose)), nil
}

// ParseChapterMarker returns the name in what the chapter function printed.
func ParseChapterMarker(printed string) (string, bool) {
	address, hasPrefix := strings.CutPrefix(printed, chapterOpen)
	address, hasSuffix := strings.CutSuffix(address, chapterClose)
	return address, hasPrefix && hasSuffix && address != "" && address == doc.Anchor(address)
}
