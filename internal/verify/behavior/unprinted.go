package behavior

import (
	"index/suffixarray"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/template/tabulate"
	"rulebook/internal/template/value"
	"rulebook/internal/verify/figure"
)

// UnprintedEntry is an entry that the book omits from a list or map of which it prints another entry.
type UnprintedEntry struct {
	// Call reaches the entry, as in `gear["Axe"]`, and Collection reaches its list or map.
	Call, Collection string
	// Document is the index of the first document that prints an entry of the collection, and Pos is where.
	Document int
	Pos      diag.Pos
}

// callIndex finds the figures whose calls mention an expression.
type callIndex struct {
	text  string
	index *suffixarray.Index
	// offsets has the start in text of the call of each of figures.
	offsets []int
	figures []printedFigure
}

type printedFigure struct {
	*figure.Entry
	document int
}

// FindUnprintedEntries searches the constants and data that figures are printed from. roots has those by name, and
// inventories has one element for each document.
func FindUnprintedEntries(roots map[string]any, inventories []figure.Inventory) (entries []UnprintedEntry) {
	calls := newCallIndex(inventories)
	for _, name := range slices.Sorted(maps.Keys(roots)) {
		if !value.IsFunc(roots[name]) && len(calls.find(name)) > 0 {
			entries = calls.appendUnprinted(entries, value.Value{V: roots[name], Origin: doc.Computed, Call: name},
				name == "data")
		}
	}
	return entries
}

func newCallIndex(inventories []figure.Inventory) *callIndex {
	calls, text := &callIndex{}, []byte{'\n'}
	for document, inventory := range inventories {
		for i := range inventory.Figures {
			// A branch's call is its condition, which is tested and not printed.
			if entry := &inventory.Figures[i]; entry.Origin == doc.Computed && entry.Branch() == "" {
				calls.offsets, calls.figures = append(calls.offsets, len(text)),
					append(calls.figures, printedFigure{entry, document})
				text = append(append(text, entry.Call...), '\n')
			}
		}
	}
	calls.text, calls.index = string(text), suffixarray.New(text)
	return calls
}

// find returns, in reading order, the indexes of the figures whose calls contain expression as a whole operand or as
// the start of a chain of fields.
func (c *callIndex) find(expression string) (figureIndexes []int) {
	expression = tabulate.ToSingleLine(expression)
	for _, offset := range c.index.Lookup([]byte(expression), -1) {
		next, _ := utf8.DecodeRuneInString(c.text[offset+len(expression):])
		if strings.IndexByte("\n (", c.text[offset-1]) >= 0 && strings.ContainsRune("\n ).[", next) {
			i, _ := slices.BinarySearch(c.offsets, offset+1)
			figureIndexes = append(figureIndexes, i-1)
		}
	}
	slices.Sort(figureIndexes)
	return figureIndexes
}

// appendUnprinted searches collection and its printed parts. The parts of a record are fields and not entries.
func (c *callIndex) appendUnprinted(entries []UnprintedEntry, collection value.Value, isRecord bool) []UnprintedEntry {
	parts, isStruct, isList := collection.Parts()
	holdsRecords := isList || !isRecord && !isStruct && haveCommonField(parts)
	var unprinted []value.Value
	first := len(c.figures)
	for _, part := range parts {
		item, uses := part.Item, c.find(part.Item.Call)
		if key, isText := part.Key.V.(string); isText && len(uses) == 0 { // A Go map's m["key"] is also m.key.
			item.Call = collection.Call + "." + key
			uses = c.find(item.Call)
		}
		if len(uses) == 0 {
			unprinted = append(unprinted, part.Item)
		} else if first = min(first, uses[0]); item.Call != collection.Call {
			entries = c.appendUnprinted(entries, item, holdsRecords)
		}
	}
	if first == len(c.figures) || len(unprinted) == 0 || isStruct || isRecord && !isList {
		return entries
	}
	joined := c.findWholePrintings(collection.Call)
	for _, item := range unprinted {
		text, err := value.Print(item.V)
		if err != nil || !slices.ContainsFunc(joined, func(printed string) bool {
			return strings.Contains(printed, text)
		}) {
			entries = append(entries, UnprintedEntry{
				Call: tabulate.ToSingleLine(item.Call), Collection: collection.Call,
				Document: c.figures[first].document, Pos: c.figures[first].Pos,
			})
		}
	}
	return entries
}

// findWholePrintings returns the values that were printed from a whole collection, as by join.
func (c *callIndex) findWholePrintings(collection string) (values []string) {
	for _, i := range c.find(collection) {
		if call := c.figures[i].Call; strings.HasSuffix(call, " "+collection) {
			values = append(values, c.figures[i].Value)
		}
	}
	return values
}

// haveCommonField reports whether the first two parts are records with a field name in common.
func haveCommonField(parts []value.Entry) bool {
	if len(parts) < 2 {
		return false
	}
	first, _, isList := parts[0].Item.Parts()
	second, _, _ := parts[1].Item.Parts()
	names := map[string]bool{}
	for _, field := range first {
		names[tabulate.Describe(field.Key.V, nil)] = true
	}
	return !isList && slices.ContainsFunc(second, func(field value.Entry) bool {
		return names[tabulate.Describe(field.Key.V, nil)]
	})
}
