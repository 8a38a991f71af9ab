package tabulate

import (
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"rulebook/internal/source"
	"rulebook/internal/template/rule"
	"rulebook/internal/template/value"
)

// ErrorResult is the description of every error and panic, because refactoring may change the message or position.
const ErrorResult = "error"

// Limits on a description. A result may be cyclic.
const (
	maxDepth      = 6
	maxPartCount  = 20_000
	maxTextLength = 400
)

// Describe formats result on one line. It omits what refactoring or the platform may change: field order, private
// fields, and digits after the 12th significant one.
func Describe(result any, err error) string {
	if err != nil {
		return ErrorResult
	}
	switch x := result.(type) {
	case bool:
		return strconv.FormatBool(x)
	case int:
		text, _ := value.Print(x) // Printing an int cannot fail.
		return text
	}
	var d descriptionBuilder
	d.write(result, 0)
	text := ToSingleLine(d.String())
	if len(text) > maxTextLength {
		sum := sha256.Sum256([]byte(text))
		return fmt.Sprintf("%s… #%x", strings.ToValidUTF8(text[:maxTextLength], ""), sum[:4])
	}
	return text
}

// ToSingleLine replaces control characters and line breaks in text with spaces.
func ToSingleLine(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' && r != '−' }) {
		return text
	}
	return source.Clean(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' }), " "))
}

type descriptionBuilder struct {
	strings.Builder
	partCount int
}

func (d *descriptionBuilder) write(v any, depth int) {
	if d.partCount++; depth > maxDepth || d.partCount > maxPartCount {
		d.WriteString("…")
		return
	}
	r := reflect.Indirect(reflect.ValueOf(v))
	if !r.IsValid() {
		d.WriteString("nothing")
		return
	}
	_, isStringer := v.(fmt.Stringer)
	if r.CanFloat() && !isStringer {
		// FormatFloat's output always parses.
		v, _ = strconv.ParseFloat(strconv.FormatFloat(r.Float(), 'g', 12, 64), 64)
	}
	record, isRecord := v.(rule.Record)
	kind := r.Kind()
	hasParts := isRecord || kind == reflect.Struct || kind == reflect.Slice || kind == reflect.Array ||
		kind == reflect.Map
	if isStringer || !hasParts {
		text, err := value.Print(v)
		if err != nil {
			text = value.DescribeKind(v)
		}
		d.WriteString(text)
	}
	_, isNumeral := v.(rule.Numeral)
	_, isCollection := v.(rule.Collection)
	switch {
	case !hasParts || isNumeral:
	case isRecord && !isCollection:
		keys := slices.DeleteFunc(slices.Sorted(slices.Values(record.Keys())), func(key string) bool {
			return strings.HasPrefix(key, "_")
		})
		d.writeFields(len(keys), depth, func(i int) (string, any) {
			field, _, err := record.Field(keys[i])
			if err != nil {
				field = ErrorResult
			}
			return keys[i], field
		})
	case !isRecord && kind == reflect.Struct:
		fields := listExportedFields(r.Type())
		d.writeFields(len(fields), depth, func(i int) (string, any) {
			if field, err := r.FieldByIndexErr(fields[i].Index); err == nil && field.CanInterface() {
				return fields[i].Name, field.Interface()
			}
			return fields[i].Name, nil
		})
	case kind == reflect.Slice || kind == reflect.Array:
		d.WriteByte('[')
		for i := 0; i < r.Len() && d.partCount <= maxPartCount; i++ {
			d.writeSeparator(i)
			d.write(r.Index(i).Interface(), depth+1)
		}
		d.WriteByte(']')
	default:
		d.writeEntries(v, depth)
	}
}

func (d *descriptionBuilder) writeFields(n, depth int, field func(int) (string, any)) {
	for i := 0; i < n && d.partCount <= maxPartCount; i++ {
		if d.writeSeparator(i); i == 0 {
			d.WriteByte('{')
		}
		name, v := field(i)
		d.WriteString(name + ": ")
		d.write(v, depth+1)
	}
	if n > 0 {
		d.WriteByte('}')
	}
}

func (d *descriptionBuilder) writeEntries(v any, depth int) {
	all, err := value.Value{V: v}.Entries()
	if err != nil {
		d.WriteString(ErrorResult)
		return
	}
	var entries []value.Entry
	for entry, err := range all {
		if err != nil {
			entry.Item.V = ErrorResult
		}
		entries = append(entries, entry)
	}
	d.writeFields(len(entries), depth, func(i int) (string, any) {
		return Describe(entries[i].Key.V, nil), entries[i].Item.V
	})
}

func (d *descriptionBuilder) writeSeparator(i int) {
	if i > 0 {
		d.WriteString(", ")
	}
}

var fieldsByType sync.Map

func listExportedFields(t reflect.Type) []reflect.StructField {
	if cached, ok := fieldsByType.Load(t); ok {
		return cached.([]reflect.StructField)
	}
	fields := slices.DeleteFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool {
		return !f.IsExported() || f.Anonymous && f.Type.Kind() == reflect.Struct || f.Type.Kind() == reflect.Func
	})
	slices.SortFunc(fields, func(a, b reflect.StructField) int { return strings.Compare(a.Name, b.Name) })
	fieldsByType.Store(t, fields)
	return fields
}
