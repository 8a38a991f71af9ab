package project

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"rulebook/internal/diag"
	"rulebook/internal/source"
)

// A configTable is a table of book.toml. Its readers report values of the wrong type, and record each key so that the
// rest can be rejected as unknown.
type configTable struct {
	values map[string]any
	// path is the table's key in positions.
	path        string
	positions   map[string]diag.Pos
	knownKeys   []string
	diagnostics *diag.List
}

// locatedString is a string with its source position.
type locatedString struct {
	text string
	pos  diag.Pos
}

func parseTOML(file *source.File, diagnostics *diag.List) *configTable {
	var values map[string]any
	if err := toml.Unmarshal([]byte(file.Text), &values); err != nil {
		diagnostics.Add(describeSyntaxError(file, err))
		return nil
	}
	return &configTable{values: values, positions: findKeyPositions(file), diagnostics: diagnostics}
}

func describeSyntaxError(file *source.File, err error) diag.Diagnostic {
	message := strings.TrimPrefix(err.Error(), "toml: ")
	decodeErr, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return diag.Errorf(diag.Start(file.Name), "%s", message)
	}
	row, column := decodeErr.Position()
	lines := strings.SplitAfterN(file.Text, "\n", row)
	offset := min(len(file.Text)-len(lines[len(lines)-1])+column-1, len(file.Text))
	return diag.Errorf(file.Pos(offset), "%s", cmp.Or(explainCommonMistake(file.Text, offset, message), message))
}

// unquotedValuePattern matches a line whose value starts as no TOML value can.
var unquotedValuePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*([\w.-]+)\s*=\s*([^\s"'\[{][^"\n]*?)\s*(?:\s#.*)?$`)
})

// explainCommonMistake returns a message for a common TOML mistake at offset, or "".
func explainCommonMistake(text string, offset int, message string) string {
	line, _, _ := strings.Cut(text[strings.LastIndexByte(text[:offset], '\n')+1:], "\n")
	switch rest := text[offset:]; {
	case strings.IndexAny(rest, "“”‘’") == 0:
		return `curly quotes cannot enclose a value; type straight ones (")`
	case strings.HasPrefix(rest, "\u00a0"):
		return "this is a no-break space, as in pasted text; retype it as a plain one"
	case strings.HasPrefix(rest, ":") && !strings.Contains(line, "="):
		return `a key is followed by "=", not ":"`
	case strings.Contains(message, "escape"):
		return "a backslash in double quotes starts an escape; write a path with forward slashes"
	}
	if m := unquotedValuePattern().FindStringSubmatch(line); m != nil && toml.Unmarshal([]byte(line), new(any)) != nil {
		if word := strings.ToLower(m[2]); word == "true" || word == "false" || word == "yes" || word == "no" {
			return "write true or false, in lower case"
		}
		return fmt.Sprintf("text goes in quotes, as in %s = %q", m[1], m[2])
	}
	return ""
}

// findKeyPositions finds every key and list item, by paths such as "/document/1/name".
func findKeyPositions(file *source.File) map[string]diag.Pos {
	positions := map[string]diag.Pos{"": diag.Start(file.Name)}
	recordPosition := func(path string, node *unstable.Node) {
		if _, seen := positions[path]; !seen && node.Raw.Length > 0 {
			positions[path] = file.Pos(int(node.Raw.Offset))
		}
	}
	arrayLengths := map[string]int{}
	followKey := func(path string, node *unstable.Node) string {
		for keys := node.Key(); keys.Next(); {
			path += "/" + string(keys.Node().Data)
			recordPosition(path, keys.Node())
			if node.Kind == unstable.ArrayTable && keys.IsLast() {
				arrayLengths[path]++
			}
			if n := arrayLengths[path]; n > 0 {
				path += "/" + strconv.Itoa(n-1)
				recordPosition(path, keys.Node())
			}
		}
		return path
	}
	var visit func(path string, node *unstable.Node)
	visit = func(path string, node *unstable.Node) {
		if node.Kind == unstable.KeyValue {
			visit(followKey(path, node), node.Value())
			return
		}
		recordPosition(path, node)
		for i, children := 0, node.Children(); children.Next(); i++ {
			if node.Kind == unstable.Array {
				visit(path+"/"+strconv.Itoa(i), children.Node())
			} else {
				visit(path, children.Node())
			}
		}
	}
	var parser unstable.Parser
	parser.Reset([]byte(file.Text))
	for current := ""; parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			visit(current, node)
		} else {
			current = followKey("", node)
		}
	}
	return positions
}

// getPosition returns the position of key, or else of the table.
func (t *configTable) getPosition(key string) diag.Pos {
	for path := t.path + "/" + key; ; path = path[:strings.LastIndexByte(path, '/')] {
		if pos, ok := t.positions[path]; ok {
			return pos
		}
	}
}

func (t *configTable) errorf(key, format string, args ...any) {
	t.diagnostics.Errorf(t.getPosition(key), format, args...)
}

func (t *configTable) lookUp(key string) (any, bool) {
	t.knownKeys = append(t.knownKeys, key)
	value, ok := t.values[key]
	return value, ok
}

// readValue stores the value of key in target, and reports whether it is present with type T.
func readValue[T any](t *configTable, key, expected string, target *T) bool {
	value, present := t.lookUp(key)
	typed, ok := value.(T)
	if ok {
		*target = typed
	} else if present {
		t.errorf(key, "%s must be %s", key, expected)
	}
	return ok
}

func (t *configTable) readString(key string, target *string) bool {
	return readValue(t, key, "text in quotes", target)
}

func (t *configTable) readBool(key string, target *bool) bool {
	return readValue(t, key, "true or false, without quotes", target)
}

func (t *configTable) readCount(key string, maximum int64, target *int) {
	var n int64
	if !readValue(t, key, "an integer, without quotes", &n) {
		return
	}
	if n < 1 || n > maximum {
		t.errorf(key, "%s must be from 1 to %d, not %d", key, maximum, n)
		return
	}
	*target = int(n)
}

func (t *configTable) readNumber(key string, minimum, maximum float64, target *float64) {
	value, present := t.lookUp(key)
	n, ok := value.(float64)
	if integer, isInteger := value.(int64); isInteger {
		n, ok = float64(integer), true
	}
	if ok && minimum <= n && n <= maximum {
		*target = n
	} else if present {
		t.errorf(key, "%s must be a number from %v to %v, without quotes", key, minimum, maximum)
	}
}

// readChoice stores the value of key in target if it is one of options, ignoring case.
func readChoice[T ~string](t *configTable, key string, target *T, options ...T) {
	var text string
	if !t.readString(key, &text) {
		return
	}
	var quoted []string
	for _, option := range options {
		if strings.EqualFold(text, string(option)) {
			*target = option
			return
		}
		quoted = append(quoted, strconv.Quote(string(option)))
	}
	t.errorf(key, "%s must be one of %s, not %q", key, strings.Join(quoted, ", "), text)
}

// readStrings returns the list of strings at key. A single string is a list of one.
func (t *configTable) readStrings(key string) []locatedString {
	value, present := t.lookUp(key)
	items, isList := value.([]any)
	if present && !isList {
		items = []any{value}
	}
	var texts []locatedString
	for i, item := range items {
		itemKey := key + "/" + strconv.Itoa(i)
		if text, ok := item.(string); ok {
			texts = append(texts, locatedString{text, t.getPosition(itemKey)})
		} else {
			t.errorf(itemKey, "%s must be a list of text in quotes", key)
		}
	}
	return texts
}

func (t *configTable) newChild(key string, values map[string]any) *configTable {
	return &configTable{values: values, path: t.path + "/" + key, positions: t.positions, diagnostics: t.diagnostics}
}

// readTable returns the table at key, or nil if key holds something else.
func (t *configTable) readTable(key string) *configTable {
	value, _ := t.lookUp(key)
	if values, ok := value.(map[string]any); ok {
		return t.newChild(key, values)
	}
	return nil
}

// readTableArray returns the tables written as [[key]].
func (t *configTable) readTableArray(key string) []*configTable {
	expected := "written [[" + key + "]], with double brackets"
	var items []any
	readValue(t, key, expected, &items)
	var tables []*configTable
	for i, item := range items {
		if values, ok := item.(map[string]any); ok {
			tables = append(tables, t.newChild(key+"/"+strconv.Itoa(i), values))
		} else {
			t.errorf(key, "%s must be %s", key, expected)
		}
	}
	return tables
}

// sectionLocations describes where the keys of each section of book.toml go, in order of precedence.
var sectionLocations = [][2]string{
	{"", "at the top of the file, above any [section]"},
	{"look", "in the [look] section"},
	{"document", "in a [[document]] section"},
}

// rejectUnknownKeys reports each key that was never read. If validKeys, which may be nil, has the key under another
// section, the message says where it belongs.
func (t *configTable) rejectUnknownKeys(validKeys map[string][]string) {
	for _, key := range slices.Sorted(maps.Keys(t.values)) {
		hasKey := func(section [2]string) bool { return slices.Contains(validKeys[section[0]], key) }
		if slices.Contains(t.knownKeys, key) {
			continue
		} else if i := slices.IndexFunc(sectionLocations, hasKey); i >= 0 {
			t.errorf(key, "unknown key %q here; it belongs %s", key, sectionLocations[i][1])
		} else {
			t.errorf(key, "unknown key %q%s", key, diag.Suggest(key, t.knownKeys))
		}
	}
}
