package data

import (
	"errors"
	"io"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"

	"rulebook/internal/diag"
	"rulebook/internal/source"
)

// maxYAMLSize is below the limit for other text, as the parser needs some
// hundreds of bytes for each value before they can be counted.
const maxYAMLSize = 4 << 20

// readYAML returns the file's one document, or a list of several.
func readYAML(file *source.File) (any, error) {
	if len(file.Text) > maxYAMLSize {
		return nil, diag.Errorf(file.Pos(0),
			"this is over the limit of %d MB for a YAML file; split it, or use JSON or CSV", maxYAMLSize>>20)
	}
	r := yamlReader{file: file, activeAnchors: map[*yaml.Node]bool{}}
	decoder := yaml.NewDecoder(strings.NewReader(file.Text))
	var documents []any
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, explainYAMLError(file, err)
		}
		value, err := r.readValue(document.Content[0], 0)
		if err != nil {
			return nil, err
		} else if value != nil {
			documents = append(documents, value)
		}
	}
	switch len(documents) {
	case 0:
		return nil, nil
	case 1:
		return documents[0], nil
	}
	return documents, nil
}

// explainYAMLError converts an error of the form "yaml: line 3: message" to a positioned diagnostic.
func explainYAMLError(file *source.File, err error) error {
	pos, message := file.Pos(0), strings.TrimPrefix(err.Error(), "yaml: ")
	if location, rest, found := strings.Cut(message, ": "); found {
		if line, err := strconv.ParseInt(strings.TrimPrefix(location, "line "), 10, 32); err == nil {
			pos.Line, message = int32(line), rest
		}
	}
	if name, found := strings.CutPrefix(message, "unknown anchor '"); found {
		name, _, _ = strings.Cut(name, "'")
		pos = file.Pos(strings.Index(file.Text, "*"+name))
		message += "; put text that starts with * in quotes"
	}
	if strings.Contains(message, "max depth") {
		return newDepthError(pos)
	}
	if tab := strings.Index(file.Text, "\n\t"); tab >= 0 && file.Pos(tab).Line <= pos.Line {
		return diag.Errorf(file.Pos(tab+1), "YAML is indented with spaces; replace this tab")
	}
	if space := strings.Index(file.Text, ":\u00a0"); space >= 0 && file.Pos(space).Line <= pos.Line {
		return newNoBreakSpaceError(file.Pos(space + 1))
	}
	return diag.Errorf(pos, "this is not YAML: %s", message)
}

type yamlReader struct {
	file *source.File
	// activeAnchors holds the anchors whose aliases are being followed.
	activeAnchors map[*yaml.Node]bool
	// valueCount includes every value that an alias repeats.
	valueCount int
}

func (r *yamlReader) getPosition(node *yaml.Node) diag.Pos {
	return diag.Pos{File: r.file.Name, Line: int32(node.Line), Col: int32(node.Column)}
}

func (r *yamlReader) readValue(node *yaml.Node, depth int) (any, error) {
	if r.valueCount++; r.valueCount > maxValues {
		return nil, newValueCountError(r.getPosition(node))
	}
	switch {
	case node.Kind == yaml.ScalarNode:
		return r.readScalar(node)
	case node.Kind == yaml.AliasNode:
		return r.readAlias(node, depth)
	case depth == maxDepth:
		return nil, newDepthError(r.getPosition(node))
	case node.Kind == yaml.MappingNode:
		return r.readMapping(node, depth+1)
	}
	list := make([]any, len(node.Content))
	for i, item := range node.Content {
		var err error
		if list[i], err = r.readValue(item, depth+1); err != nil {
			return nil, err
		}
	}
	return list, nil
}

func (r *yamlReader) readAlias(node *yaml.Node, depth int) (any, error) {
	if r.activeAnchors[node.Alias] {
		return nil, diag.Errorf(r.getPosition(node), "*%s contains itself", node.Value)
	}
	r.activeAnchors[node.Alias] = true
	defer delete(r.activeAnchors, node.Alias)
	return r.readValue(node.Alias, depth)
}

func (r *yamlReader) readScalar(node *yaml.Node) (any, error) {
	switch tag := node.ShortTag(); {
	case tag == "!!null":
		return nil, nil
	case tag == "!!bool":
		return strings.EqualFold(node.Value, "true"), nil
	case tag == "!!int" || tag == "!!float":
		return readLiteral(node.Value, func() diag.Pos { return r.getPosition(node) })
	case !strings.HasPrefix(tag, "!!"):
		return nil,
			diag.Errorf(r.getPosition(node), "YAML takes %s for a tag; put text that starts with ! in quotes", tag)
	case node.Style == 0:
		// YAML does not recognize U+2212 as a minus sign.
		if number, ok := ungrouped.parse(node.Value); ok {
			return number, nil
		}
	}
	return norm.NFC.String(node.Value), nil
}

func (r *yamlReader) readMapping(node *yaml.Node, depth int) (any, error) {
	mapping, explicitKeys := newRecordAt(r.getPosition(node)), map[string]bool{}
	for i := 0; i < len(node.Content); i += 2 {
		key := node.Content[i]
		if key.Kind == yaml.AliasNode {
			key = key.Alias
		}
		if key.Kind != yaml.ScalarNode {
			return nil, diag.Errorf(r.getPosition(key),
				"a key must be text or a number; templates do not run in data, and text that starts with { needs "+
					"quotes")
		}
		if node.Style == yaml.FlowStyle && node.Content[i+1].ShortTag() == "!!null" && node.Content[i+1].Value == "" {
			return nil, diag.Errorf(r.getPosition(key),
				"inside { } a comma starts a new key, and %q has no value; put quotes around text that contains a "+
					"comma", key.Value)
		}
		value, err := r.readValue(node.Content[i+1], depth)
		if err != nil {
			return nil, err
		}
		name := norm.NFC.String(key.Value)
		switch {
		case key.ShortTag() == "!!merge":
			if !mergeYAMLKeys(mapping, value) {
				return nil, diag.Errorf(r.getPosition(key), "<< needs a mapping or a list of mappings")
			}
		case explicitKeys[name]:
			return nil, newDuplicateKeyError(r.getPosition(node.Content[i]), name)
		default:
			explicitKeys[name] = true
			mapping.set(name, value)
		}
	}
	return mapping, nil
}

// mergeYAMLKeys copies the fields of from, the value of a << key, that target lacks.
func mergeYAMLKeys(target *record, from any) bool {
	list, isList := from.([]any)
	if !isList {
		list = []any{from}
	}
	for _, item := range list {
		mapping, ok := item.(*record)
		if !ok {
			return false
		}
		for i, key := range mapping.keys {
			if !target.has(key) {
				target.set(key, mapping.values[i])
			}
		}
	}
	return true
}
