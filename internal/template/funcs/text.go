package funcs

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/numeral"
	"rulebook/internal/source"
	"rulebook/internal/template/value"
)

// maxTextLength limits the text that one call makes, in bytes.
const maxTextLength = 4 << 20

var errTooLong = fmt.Errorf("the text is over the limit of %d MB", maxTextLength>>20)

func listTextFuncs() []Func {
	return []Func{
		{
			Usage: "lower TEXT", Doc: "Text in lower case.", Example: `{{ lower "Deep Bleeding" }}`,
			Output: "deep bleeding", apply: wrapTextTransform(strings.ToLower),
		},
		{
			Usage: "upper TEXT", Doc: "Text in capitals.", Example: `{{ upper "dex" }}`, Output: "DEX",
			apply: wrapTextTransform(strings.ToUpper),
		},
		{
			Usage: "capitalize TEXT", Doc: "Text with a capital first letter.",
			Example: `{{ words 3 | capitalize }} steps`, Output: "Three steps",
			apply: wrapTextTransform(source.Capitalize),
		},
		{
			Usage: "slug TEXT", Doc: "The anchor that a heading with this text gets.",
			Example: `{{ slug "Night Warden's kit" }}`, Output: "night-wardens-kit",
			apply: wrapTextTransform(doc.Anchor),
		},
		{
			Usage:   "markdown TEXT",
			Doc:     "Prints text as Markdown. Any other printed value stays plain text, whatever it holds.",
			Example: `{{ markdown "**Loud**" }}`, Output: "**Loud**", AffectsStructure: true,
			apply: func(_ string, args []value.Value) (value.Value, error) {
				text, err := printArgument(args, 0)
				return args[0].WithValue(value.Markdown(text)), err
			},
		},
		{
			Usage: "join SEPARATOR LIST", Doc: "A list's items with a separator between them.",
			Example: `{{ join "/" (list 15 30 60) }}`, Output: "15/30/60",
			applyLocalized: localizeArguments(newJoiner(func(separator string) (string, string) {
				return separator, separator
			})),
		},
		{
			Usage: "series CONJUNCTION LIST", Doc: "A list's items as a sentence gives them.",
			Example: `{{ series "or" (list "aim" "fire" "reload") }}`, Output: "aim, fire or reload",
			applyLocalized: localizeArguments(newJoiner(func(conjunction string) (string, string) {
				return ", ", " " + conjunction + " "
			})),
		},
		{
			Usage: "print [VALUE...]", Doc: "Values concatenated, with a space between two that are not text.",
			Example: `{{ print 3 "d" 6 }}`, Output: "3d6", applyLocalized: localizeArguments(concatenate),
		},
		{
			Usage:   "printf FORMAT [VALUE...]",
			Doc:     "Values in a format of Go's `fmt` package. A digit typed in the format makes the result typed.",
			Example: `{{ printf "%+d to %s" -10 "hit" }}`, Output: "−10 to hit",
			applyLocalized: localizeArguments(formatValues),
		},
	}
}

func wrapTextTransform(change func(string) string) applyFunc {
	return func(_ string, args []value.Value) (value.Value, error) {
		text, err := printArgument(args, 0)
		return args[0].WithValue(change(text)), err
	}
}

// printAll prints each of parts, and fails if their total length exceeds maxTextLength.
func printAll(parts []value.Value) ([]string, error) {
	texts, total := make([]string, len(parts)), 0
	for i := range parts {
		var err error
		if texts[i], err = printArgument(parts, i); err != nil {
			return nil, err
		}
		if total += len(texts[i]); total > maxTextLength {
			return nil, errTooLong
		}
	}
	return texts, nil
}

func newJoiner(separators func(string) (between, beforeLast string)) applyFunc {
	return func(name string, args []value.Value) (value.Value, error) {
		word, err := printArgument(args, 0)
		if err != nil {
			return value.Value{}, err
		}
		items, err := args[1].Items()
		if err != nil {
			return value.Value{}, fmt.Errorf("%w; write %s \"…\" LIST", err, name)
		}
		texts, err := printAll(items)
		if err != nil {
			return value.Value{}, errors.New(name + ": " + err.Error())
		}
		if len(word)*len(items) > maxTextLength {
			return value.Value{}, errTooLong
		}
		between, beforeLast := separators(word)
		text := strings.Join(texts, "")
		if last := len(texts) - 1; last > 0 {
			text = strings.Join(texts[:last], between) + beforeLast + texts[last]
		}
		result := newJoinedText(text, name, args, append(items, args[0]), append(texts, word))
		if result.Origin == args[1].Origin {
			// The result keeps the list's origin and Call.
			listText := args[1].WithValue(text)
			listText.IsSpelledOut = result.IsSpelledOut
			return listText, nil
		}
		return result, nil
	}
}

func concatenate(name string, args []value.Value) (value.Value, error) {
	texts, err := printAll(args)
	if err != nil {
		return value.Value{}, err
	}
	var text strings.Builder
	for i, arg := range args {
		if i > 0 && !value.IsText(arg.V) && !value.IsText(args[i-1].V) {
			text.WriteByte(' ')
		}
		text.WriteString(texts[i])
	}
	return newJoinedText(text.String(), name, args, args, texts), nil
}

var (
	verbPattern     = regexp.MustCompile(`%[-+# 0-9.\[\]]*[a-zA-Z%]`)
	wideVerbPattern = regexp.MustCompile(`%[-+# 0-9.\[\]]*(\d{4}|\*)`)
)

func formatValues(name string, args []value.Value) (value.Value, error) {
	texts, err := printAll(args)
	if err != nil {
		return value.Value{}, err
	}
	format := texts[0]
	if wideVerbPattern.MatchString(format) {
		return value.Value{}, errors.New("printf: a width must be a number below 1000")
	}
	operands, maxLength := make([]any, len(args)-1), 1000
	for i, arg := range args[1:] {
		operands[i] = formatOperand{value.UnwrapNumeral(arg.Unwrap()), texts[i+1]}
		maxLength = max(maxLength, len(texts[i+1]))
	}
	if strings.Count(format, "%")*maxLength > 2*maxTextLength {
		return value.Value{}, errTooLong
	}
	text := fmt.Sprintf(format, operands...)
	if strings.Count(text, "%!") > strings.Count(strings.Join(texts, " "), "%!") {
		return value.Value{}, fmt.Errorf("printf: the format %q does not fit the values that follow it", format)
	}
	texts[0] = verbPattern.ReplaceAllString(format, " ")
	return newJoinedText(text, name, args, args, texts), nil
}

// A formatOperand formats a value as templates print it, with a true minus.
type formatOperand struct {
	v    any
	text string
}

func (o formatOperand) Format(state fmt.State, verb rune) {
	format := fmt.FormatString(state, verb)
	n, isNumber := value.ToFloat(o.v)
	switch {
	case verb == 'v' || verb == 's' || verb == 'q':
		fmt.Fprintf(state, strings.Replace(format, "v", "s", 1), o.text)
	case isNumber && strings.ContainsRune("efg", verb):
		fmt.Fprint(state, replaceLeadingHyphen(fmt.Sprintf(format, n), n))
	default:
		fmt.Fprint(state, replaceLeadingHyphen(fmt.Sprintf(format, o.v), n))
	}
}

func replaceLeadingHyphen(text string, n float64) string {
	if n < 0 {
		return numeral.ToTrueMinus(text)
	}
	return text
}
