package metadata

import (
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"go.yaml.in/yaml/v3"
)

// Format is the syntax of a metadata document.
type Format string

// The supported formats.
const (
	YAML Format = "YAML"
	TOML Format = "TOML"
	JSON Format = "JSON"
)

// Parse parses text, which must be empty or hold key-value pairs. The error is an *Error.
func Parse(text string, format Format) (*Node, error) { return parseAt(text, format, 0) }

// parseAt is Parse for text that starts at the byte offset start of a larger file.
func parseAt(text string, format Format, start int) (root *Node, err error) {
	p := &parser{text: text, format: format, start: start}
	switch format {
	case TOML:
		root, err = p.parseTOML()
	case JSON:
		decoder := jsontext.NewDecoder(strings.NewReader(text),
			jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
		root, err = p.parseJSON(decoder)
		if rest := strings.TrimLeft(text[decoder.InputOffset():], " \t\n"); err == nil && rest != "" {
			err = p.newSyntaxError(len(text)-len(rest), "unexpected text after the top-level value")
		}
	default:
		root, err = p.parseYAML()
	}
	if err != nil {
		return nil, err
	}
	if root.Kind != Map && root.Kind != Null {
		return nil, p.newSyntaxError(0, `expected lines of "key: value", with a space after the colon`)
	}
	return root, nil
}

type parser struct {
	text   string
	format Format
	// start is added to each offset into text.
	start       int
	lineOffsets []int
	// anchors caches each converted YAML anchor, so that aliases cost no more than their source.
	anchors map[*yaml.Node]*Node
}

func (p *parser) newSyntaxError(offset int, message string) error {
	return newError(p.start+offset, "invalid %s: %s", p.format, message)
}

// findOffset returns the offset in p.text of a line and a column in characters, both counted from 1.
func (p *parser) findOffset(line, column int) int {
	if p.lineOffsets == nil {
		p.lineOffsets = []int{0}
		for text := range strings.Lines(p.text) {
			p.lineOffsets = append(p.lineOffsets, p.lineOffsets[len(p.lineOffsets)-1]+len(text))
		}
	}
	lineOffset := p.lineOffsets[min(max(line, 1), len(p.lineOffsets))-1]
	for i := range p.text[lineOffset:] {
		if column--; column <= 0 {
			return lineOffset + i
		}
	}
	return len(p.text)
}

func (p *parser) parseYAML() (*Node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(p.text), &document); err != nil {
		message, line := strings.TrimPrefix(err.Error(), "yaml: "), 1
		if _, err := fmt.Sscanf(message, "line %d:", &line); err == nil {
			_, message, _ = strings.Cut(message, ": ")
		}
		return nil, p.newSyntaxError(p.findOffset(line, 1), message)
	}
	if len(document.Content) == 0 {
		return &Node{}, nil
	}
	p.anchors = map[*yaml.Node]*Node{}
	return p.convertYAML(document.Content[0]), nil
}

func (p *parser) convertYAML(source *yaml.Node) *Node {
	node := &Node{Offset: p.start + p.findOffset(source.Line, source.Column)}
	switch source.Kind {
	case yaml.AliasNode:
		if anchor := p.anchors[source.Alias]; anchor != nil { // An alias inside its own anchor is null.
			node.Kind, node.Text, node.Children = anchor.Kind, anchor.Text, anchor.Children
		}
	case yaml.SequenceNode:
		node.Kind = List
		for _, item := range source.Content {
			node.Children = append(node.Children, p.convertYAML(item))
		}
	case yaml.MappingNode:
		node.Kind, node.Children = Map, p.convertYAMLEntries(source)
	default:
		if source.ShortTag() != "!!null" {
			node.Kind, node.Text = Scalar, source.Value
		}
	}
	if source.Anchor != "" {
		p.anchors[source] = node
	}
	return node
}

// convertYAMLEntries returns the entries of mapping, followed by those that its << keys add.
func (p *parser) convertYAMLEntries(mapping *yaml.Node) (entries []*Node) {
	var mergeSources []*Node
	keys := map[string]bool{}
	for pair := range slices.Chunk(mapping.Content, 2) {
		key, entry := p.convertYAML(pair[0]), p.convertYAML(pair[1])
		if entry.Key, entry.KeyOffset = key.Text, key.Offset; pair[0].ShortTag() == "!!merge" {
			mergeSources = append(mergeSources, entry.Items()...)
		} else {
			entries, keys[entry.Key] = append(entries, entry), true
		}
	}
	for _, mergeSource := range mergeSources {
		for _, entry := range mergeSource.Entries() {
			if !keys[entry.Key] {
				entries, keys[entry.Key] = append(entries, entry), true
			}
		}
	}
	return entries
}

// readJSONToken returns the next token and its offset in the file.
func (p *parser) readJSONToken(decoder *jsontext.Decoder) (jsontext.Token, int, error) {
	offset := len(p.text) - len(strings.TrimLeft(p.text[decoder.InputOffset():], " \t\n,:"))
	token, err := decoder.ReadToken()
	if syntaxError, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		err = p.newSyntaxError(int(syntaxError.ByteOffset), syntaxError.Err.Error())
	} else if errors.Is(err, io.EOF) {
		return jsontext.Null, p.start + offset, nil
	}
	return token, p.start + offset, err
}

func (p *parser) parseJSON(decoder *jsontext.Decoder) (*Node, error) {
	token, offset, err := p.readJSONToken(decoder)
	if err != nil || token.Kind() == jsontext.KindNull {
		return &Node{Offset: offset}, err
	}
	node, closing := &Node{Kind: List, Offset: offset}, jsontext.KindEndArray
	if token.Kind() == jsontext.KindBeginObject {
		node.Kind, closing = Map, jsontext.KindEndObject
	} else if token.Kind() != jsontext.KindBeginArray {
		return &Node{Kind: Scalar, Text: token.String(), Offset: offset}, nil
	}
	for decoder.PeekKind() != closing {
		key := &Node{}
		if node.Kind == Map {
			if key, err = p.parseJSON(decoder); err != nil {
				return nil, err
			}
		}
		child, err := p.parseJSON(decoder)
		if err != nil {
			return nil, err
		}
		child.Key, child.KeyOffset = key.Text, key.Offset
		node.Children = append(node.Children, child)
	}
	_, _, err = p.readJSONToken(decoder)
	return node, err
}

func (p *parser) parseTOML() (*Node, error) {
	// The decoder validates the document, and the syntax tree gives order and offsets.
	if err := toml.Unmarshal([]byte(p.text), new(any)); err != nil {
		offset := 0
		if decodeError, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, byteColumn := decodeError.Position()
			offset = min(p.findOffset(line, 1)+byteColumn-1, len(p.text))
		}
		return nil, p.newSyntaxError(offset, strings.TrimPrefix(err.Error(), "toml: "))
	}
	root := &Node{Kind: Map, Offset: p.start}
	var syntax unstable.Parser
	syntax.Reset([]byte(p.text))
	for table := root; syntax.NextExpression(); {
		switch expression := syntax.Expression(); expression.Kind {
		case unstable.KeyValue:
			p.convertTOML(p.createTOMLEntry(table, expression), expression.Value())
		case unstable.ArrayTable:
			list := p.createTOMLEntry(root, expression)
			table = &Node{Kind: Map, Offset: p.start + int(expression.Child().Raw.Offset)}
			list.Kind, list.Children = List, append(list.Children, table)
		default:
			table = p.createTOMLEntry(root, expression)
		}
	}
	return root, nil
}

// createTOMLEntry returns the descendant of table at the dotted key of expression, creating any that is missing.
func (p *parser) createTOMLEntry(table *Node, expression *unstable.Node) *Node {
	for keys := expression.Key(); keys.Next(); {
		if table.Kind == List {
			table = table.Children[len(table.Children)-1]
		}
		key, offset := string(keys.Node().Data), p.start+int(keys.Node().Raw.Offset)
		index := slices.IndexFunc(table.Children, func(entry *Node) bool { return entry.Key == key })
		if index < 0 {
			index = len(table.Children)
			table.Children = append(table.Children, &Node{Kind: Map, Key: key, KeyOffset: offset, Offset: offset})
		}
		table = table.Children[index]
	}
	return table
}

// convertTOML stores value in node, which is an empty Map.
func (p *parser) convertTOML(node *Node, value *unstable.Node) {
	if value.Raw.Length > 0 {
		node.Offset = p.start + int(value.Raw.Offset)
	}
	switch value.Kind {
	case unstable.Array:
		node.Kind = List
		for items := value.Children(); items.Next(); {
			item := &Node{Kind: Map, Offset: node.Offset}
			p.convertTOML(item, items.Node())
			node.Children = append(node.Children, item)
		}
	case unstable.InlineTable:
		for pairs := value.Children(); pairs.Next(); {
			p.convertTOML(p.createTOMLEntry(node, pairs.Node()), pairs.Node().Value())
		}
	default:
		node.Kind, node.Text = Scalar, string(value.Data)
	}
}
