package data

import (
	"errors"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/unicode/norm"

	"rulebook/internal/diag"
	"rulebook/internal/source"
)

// readTOML walks the library's syntax tree. Its decoder keeps neither the order
// of keys nor the spelling of numbers, and is quadratic in a table's keys.
func readTOML(file *source.File) (any, error) {
	r := tomlReader{file: file, declaredTables: map[*record]bool{}}
	top := tomlTable{newRecordAt(diag.Start(file.Name)), 1}
	current := top
	var parser unstable.Parser
	parser.Reset([]byte(file.Text))
	for parser.NextExpression() {
		var err error
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			err = r.readAssignment(current, node)
		} else {
			current, err = r.readHeader(top, node)
		}
		if err != nil {
			return nil, err
		}
	}
	if parseError, ok := errors.AsType[*unstable.ParserError](parser.Error()); ok {
		offset := len(file.Text)
		if len(parseError.Highlight) > 0 {
			offset = int(parser.Range(parseError.Highlight).Offset)
		}
		if strings.HasPrefix(file.Text[offset:], "\u00a0") {
			return nil, newNoBreakSpaceError(file.Pos(offset))
		}
		return nil, diag.Errorf(file.Pos(offset), "this is not TOML: %s", parseError.Message)
	}
	return top.record, parser.Error()
}

type tomlReader struct {
	file *source.File
	// declaredTables holds the tables that a header has named.
	declaredTables map[*record]bool
	valueCount     int
}

// A tomlTable is a table with its nesting depth.
type tomlTable struct {
	*record
	depth int
}

func (r *tomlReader) getPosition(node *unstable.Node) diag.Pos {
	return r.file.Pos(int(node.Raw.Offset))
}

// readHeader opens the table that [a.b] or [[a.b]] names.
func (r *tomlReader) readHeader(top tomlTable, node *unstable.Node) (tomlTable, error) {
	parent, key, err := r.followDottedKey(top, node)
	if err != nil {
		return parent, err
	}
	if node.Kind == unstable.ArrayTable {
		list, isList := parent.get(getTOMLText(key)).([]any)
		if !isList && parent.has(getTOMLText(key)) {
			return parent, newDuplicateKeyError(r.getPosition(key), getTOMLText(key))
		}
		parent.set(getTOMLText(key), append(list, newRecordAt(r.getPosition(key))))
	}
	table, err := r.enterTable(parent, key)
	if err == nil && r.declaredTables[table.record] {
		err = newDuplicateKeyError(r.getPosition(key), getTOMLText(key))
	}
	r.declaredTables[table.record] = true
	return table, err
}

// followDottedKey returns the last part of a dotted key, and the table that holds it.
func (r *tomlReader) followDottedKey(
	table tomlTable, node *unstable.Node,
) (_ tomlTable, last *unstable.Node, err error) {
	for keys := node.Key(); keys.Next() && err == nil; {
		if last = keys.Node(); !keys.IsLast() {
			table, err = r.enterTable(table, last)
		}
	}
	return table, last, err
}

// enterTable returns the table under a key: a new one, or the latest of an array.
func (r *tomlReader) enterTable(parent tomlTable, key *unstable.Node) (tomlTable, error) {
	if parent.depth == maxDepth {
		return parent, newDepthError(r.getPosition(key))
	}
	if r.valueCount++; r.valueCount > maxValues {
		return parent, newValueCountError(r.getPosition(key))
	}
	if !parent.has(getTOMLText(key)) {
		parent.set(getTOMLText(key), newRecordAt(r.getPosition(key)))
	}
	child := parent.get(getTOMLText(key))
	if list, ok := child.([]any); ok && len(list) > 0 {
		child = list[len(list)-1]
	}
	table, ok := child.(*record)
	if !ok {
		return parent, newDuplicateKeyError(r.getPosition(key), getTOMLText(key))
	}
	return tomlTable{table, parent.depth + 1}, nil
}

func (r *tomlReader) readAssignment(table tomlTable, node *unstable.Node) error {
	table, key, err := r.followDottedKey(table, node)
	if err != nil {
		return err
	}
	if table.has(getTOMLText(key)) {
		return newDuplicateKeyError(r.getPosition(key), getTOMLText(key))
	}
	value, err := r.readValue(node.Value(), key, table.depth)
	table.set(getTOMLText(key), value)
	return err
}

func (r *tomlReader) readValue(node, key *unstable.Node, depth int) (any, error) {
	if r.valueCount++; r.valueCount > maxValues {
		return nil, newValueCountError(r.getPosition(key))
	}
	switch node.Kind {
	case unstable.Bool:
		return string(node.Data) == "true", nil
	case unstable.Integer, unstable.Float:
		return readLiteral(string(node.Data), func() diag.Pos { return r.getPosition(node) })
	case unstable.Array, unstable.InlineTable:
		if depth == maxDepth {
			return nil, newDepthError(r.getPosition(key))
		}
		if node.Kind == unstable.Array {
			return r.readArray(node, key, depth+1)
		}
		return r.readInlineTable(node, depth+1)
	}
	return getTOMLText(node), nil
}

func (r *tomlReader) readArray(node, key *unstable.Node, depth int) (any, error) {
	list := []any{}
	for items := node.Children(); items.Next(); {
		item, err := r.readValue(items.Node(), key, depth)
		if err != nil {
			return nil, err
		}
		list = append(list, item)
	}
	return list, nil
}

func (r *tomlReader) readInlineTable(node *unstable.Node, depth int) (any, error) {
	table := tomlTable{newRecordAt(r.getPosition(node)), depth}
	for pairs := node.Children(); pairs.Next(); {
		if err := r.readAssignment(table, pairs.Node()); err != nil {
			return nil, err
		}
	}
	return table.record, nil
}

func getTOMLText(node *unstable.Node) string { return norm.NFC.String(string(node.Data)) }
