package funcs

import (
	"cmp"
	"fmt"
	"math/big"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"rulebook/internal/locale"
	"rulebook/internal/source/lazy"
	"rulebook/internal/template/value"
)

var (
	// quantityPattern matches a currency symbol, a sign, a fraction or a decimal, and a unit. "1.2.3" has no unit.
	quantityPattern = lazy.Regexp(
		`^(\p{Sc}?)\pZ?([-+−–]?)(?:(?:(\d+)\pZ)?(\d{1,9}/\d{1,9})|(\d+(?:\.\d+)?|\.\d+))($|[^.\d/].*)$`)
	groupedNumberPattern = lazy.Regexp(`\b\d{1,3}(?:,\d{3})+\b`)
	vulgarFractions      = strings.NewReplacer("½", " 1/2", "¼", " 1/4", "¾", " 3/4", "⅛", " 1/8", "⅓", " 1/3",
		"⅔", " 2/3")
)

// normalizeNumbers writes the numbers in text with a decimal point and no thousands separators.
func normalizeNumbers(l locale.Locale, text string) string {
	text = l.DelocalizeNumbers(text)
	if strings.Contains(text, ",") {
		text = groupedNumberPattern().ReplaceAllStringFunc(text, strings.NewReplacer(",", "").Replace)
	}
	return vulgarFractions.Replace(text)
}

// parseQuantity splits normalized text such as "1500 gp" or "1/4" into its leading number, or nil, and the rest.
func parseQuantity(text string) (amount *big.Rat, unit string) {
	match := quantityPattern().FindStringSubmatch(text)
	if match == nil {
		return nil, text
	}
	currency, sign, integerPart, fraction, decimal, rest := match[1], match[2], match[3], match[4], match[5], match[6]
	amount, isValid := new(big.Rat).SetString(fraction + decimal)
	// Only a proper fraction in lowest terms counts: "20/60" and "3/2" are pairs of numbers.
	if !isValid || fraction != "" && (amount.String() != fraction || amount.Cmp(big.NewRat(1, 1)) >= 0) {
		return nil, text
	}
	if integer, hasInteger := new(big.Rat).SetString(integerPart); hasInteger {
		amount.Add(amount, integer)
	}
	if sign != "" && sign != "+" {
		amount.Neg(amount)
	}
	return amount, strings.TrimSpace(currency + rest)
}

// compareQuantities is compareValues, except that texts such as "1/4" or "75 gp" compare by amount if their units
// agree.
func compareQuantities(l locale.Locale, a, b any) (int, error) {
	parse := func(v any) (*big.Rat, string) {
		if text, isText := v.(string); isText {
			return parseQuantity(normalizeNumbers(l, text))
		}
		number, _ := ToRational(v) // compareValues reports a value that is not a number.
		return number, ""
	}
	amountA, unitA := parse(a)
	amountB, unitB := parse(b)
	if amountA != nil && amountB != nil && unitA == unitB {
		return amountA.Cmp(amountB), nil
	}
	return compareValues(a, b)
}

// A sortClass is the primary sort order.
type sortClass int

const (
	numberClass sortClass = iota
	// quantityClass is text that starts with a number.
	quantityClass
	textClass
	blankClass
)

type sortKey struct {
	class        sortClass
	amount       *big.Rat
	collationKey string
}

func computeSortKeys(l locale.Locale, fields value.List) ([]sortKey, error) {
	collator, keys := collate.New(language.Make(l.Language()), collate.Numeric), make([]sortKey, len(fields))
	var buffer collate.Buffer
	for i, field := range fields {
		key := &keys[i]
		if isBlank(field) {
			key.class = blankClass
			continue
		}
		text, err := value.Print(field.V)
		if err != nil {
			return nil, fmt.Errorf("sort needs a field name, because %s is %s", field.Call, value.DescribeKind(field.V))
		}
		if key.amount, err = ToRational(field.V); err == nil {
			continue
		}
		key.amount, text = parseQuantity(normalizeNumbers(l, text))
		switch {
		case key.amount == nil:
			key.class = textClass
			// Text such as "30/20" is ordered by its first number, among the quantities.
			if digits := text[:len(text)-len(strings.TrimLeft(text, "0123456789"))]; digits != "" {
				key.amount, _ = new(big.Rat).SetString(digits + ".0")
				key.class, text = quantityClass, text[len(digits):]
			}
		case text != "":
			key.class = quantityClass
		default:
			key.class = numberClass
		}
		key.collationKey = string(collator.KeyFromString(&buffer, text))
		buffer.Reset()
	}
	return keys, nil
}

// compare orders two keys. direction is +1 or -1, and does not move blanks, which are always last.
func (a sortKey) compare(b sortKey, direction int) int {
	order := cmp.Compare(a.class, b.class)
	if a.class == blankClass || b.class == blankClass {
		return order
	}
	if order == 0 && a.amount != nil {
		order = a.amount.Cmp(b.amount)
	}
	return direction * cmp.Or(order, cmp.Compare(a.collationKey, b.collationKey))
}
