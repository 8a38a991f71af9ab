package value

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"rulebook/internal/template/rule"
)

// getQuotedName returns GetRecordName(item) in quotes, or "" if that is empty or too long. A call text such as
// gear["Rope"], unlike gear[2], stays the same when items are inserted.
func getQuotedName(item any) string {
	const maxLength = 40
	text := GetRecordName(item)
	if text == "" || len(text) > maxLength {
		return ""
	}
	return strconv.Quote(text)
}

// GetRecordName returns the field "name" of item, or else its first field, if that is a string. Otherwise it returns
// "".
func GetRecordName(item any) string {
	text, _ := getNameField(item).(string)
	return text
}

func getNameField(item any) any {
	if record, ok := item.(rule.Record); ok {
		keys := record.Keys()
		if len(keys) == 0 {
			return nil
		}
		nameIndex := slices.IndexFunc(keys, func(key string) bool { return strings.EqualFold(key, "name") })
		field, _, _ := record.Field(keys[max(nameIndex, 0)]) // On an error the record has no name.
		return field
	}
	r := reflect.Indirect(reflect.ValueOf(item))
	if r.Kind() != reflect.Struct || r.NumField() == 0 {
		return nil
	}
	index := []int{0}
	if nameField, ok := r.Type().FieldByName("Name"); ok {
		index = nameField.Index
	}
	if field, err := r.FieldByIndexErr(index); err == nil && field.CanInterface() && field.Kind() == reflect.String {
		return field.String()
	}
	return nil
}
