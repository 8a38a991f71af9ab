package funcs

import (
	"errors"
	"slices"

	"rulebook/internal/template/rule"
	"rulebook/internal/template/value"
)

// listCompendium returns the Foundry documents in args[0], which is a directory or a file of data.
func listCompendium(name string, args []value.Value) (value.Value, error) {
	documents, err := collectDocuments(args[0], nil, 0)
	if err == nil && len(documents) == 0 {
		err = errors.New("compendium found no record with an _id and a name in " + args[0].Call)
	}
	if err != nil {
		return value.Value{}, value.ArgumentError{Message: err.Error()}
	}
	return newSelection(name, args, args[0], documents)
}

// collectDocuments appends the outermost documents in v to documents, except for Foundry's folders.
func collectDocuments(v value.Value, documents value.List, depth int) (value.List, error) {
	const maxDepth = 20
	switch x := v.V.(type) {
	case value.Missing:
		return nil, x
	case rule.Document:
		if x.DocumentID() == "" {
			break
		}
		// Only a folder has a sorting mode.
		if _, isFolder, _ := x.(rule.Record).Field("sorting"); isFolder {
			return documents, nil
		}
		return append(documents, v), nil
	case *value.Dict:
		if slices.Contains(x.Keys, "_id") && slices.Contains(x.Keys, "name") {
			return append(documents, v), nil
		}
	case []any, value.List:
	default:
		return documents, nil
	}
	children, err := v.Items()
	for i := 0; err == nil && i < len(children) && depth < maxDepth; i++ {
		documents, err = collectDocuments(children[i], documents, depth+1)
	}
	return documents, err
}
