package data

import (
	"encoding/json/jsontext"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"rulebook/internal/diag"
	"rulebook/internal/source"
)

func readJSON(file *source.File) (any, error) {
	if strings.TrimSpace(file.Text) == "" {
		return nil, diag.Errorf(file.Pos(0), "this JSON file is empty; write [] or {} for no data")
	}
	r := newJSONReader(file)
	value, err := r.readValue(0)
	if err != nil {
		return nil, err
	}
	if rest := strings.TrimLeft(file.Text[r.decoder.InputOffset():], " \t\n"); rest != "" {
		return nil, explainJSONError(file, len(file.Text)-len(rest), "unexpected text after the top-level value")
	}
	return value, nil
}

// readJSONLines returns the list of values in a JSON Lines file or a NeDB pack. NeDB appends each revision of a
// document, so a later value replaces an earlier one with the same _id, or removes it if it has $$deleted.
func readJSONLines(file *source.File) (any, error) {
	r, values, indexByID := newJSONReader(file), []any{}, map[string]int{}
	for end := len(strings.TrimRight(file.Text, " \t\n")); int(r.decoder.InputOffset()) < end; {
		value, err := r.readValue(0)
		if err != nil {
			return nil, err
		}
		id := getStringField(value, idKey)
		if index, found := indexByID[id]; found && id != "" {
			values[index] = value
		} else {
			indexByID[id], values = len(values), append(values, value)
		}
	}
	return slices.DeleteFunc(values, func(value any) bool {
		document, _ := value.(*record)
		return document != nil && (document.has("$$deleted") || document.has("$$indexCreated"))
	}), nil
}

// explainJSONError returns the diagnostic for a syntax error at a byte offset. It names a common cause if one
// applies, and otherwise reports message.
func explainJSONError(file *source.File, offset int, message string) error {
	pos, rest := file.Pos(offset), file.Text[offset:]
	switch {
	case strings.HasPrefix(rest, ",") && strings.IndexAny(strings.TrimSpace(rest[1:]), "]}") == 0:
		return diag.Errorf(pos, "JSON allows no comma after the last item; remove it")
	case strings.HasPrefix(rest, "\u00a0"):
		return newNoBreakSpaceError(pos)
	case strings.HasPrefix(rest, "/"):
		return diag.Errorf(pos, "JSON allows no comments; remove this one, or use YAML or TOML")
	case strings.IndexAny(rest, "“”‘’'") == 0:
		return diag.Errorf(pos, `JSON needs straight double quotes (") here`)
	}
	return diag.Errorf(pos, "this is not JSON: %s", message)
}

type jsonReader struct {
	file       *source.File
	decoder    *jsontext.Decoder
	valueCount int
}

func newJSONReader(file *source.File) *jsonReader {
	// readObject reports duplicate keys itself, as it compares them after normalization.
	return &jsonReader{file: file, decoder: jsontext.NewDecoder(strings.NewReader(file.Text),
		jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))}
}

// readToken returns the next token and the offset of its start.
func (r *jsonReader) readToken() (jsontext.Token, int, error) {
	rest := strings.TrimLeft(r.file.Text[r.decoder.InputOffset():], " \t\n,:")
	token, err := r.decoder.ReadToken()
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = explainJSONError(r.file, len(strings.TrimRight(r.file.Text, " \t\n")), "unexpected end of JSON input")
	} else if syntaxError, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		err = explainJSONError(r.file, int(syntaxError.ByteOffset), syntaxError.Err.Error())
	}
	return token, len(r.file.Text) - len(rest), err
}

func (r *jsonReader) readValue(depth int) (any, error) {
	token, offset, err := r.readToken()
	if err != nil {
		return nil, err
	}
	if r.valueCount++; r.valueCount > maxValues {
		return nil, newValueCountError(r.file.Pos(offset))
	}
	switch kind := token.Kind(); {
	case kind == jsontext.KindNull:
		return nil, nil
	case kind == jsontext.KindTrue || kind == jsontext.KindFalse:
		return token.Bool(), nil
	case kind == jsontext.KindNumber:
		return readLiteral(token.String(), func() diag.Pos { return r.file.Pos(offset) })
	case kind == jsontext.KindString:
		return norm.NFC.String(token.String()), nil
	case depth == maxDepth:
		return nil, newDepthError(r.file.Pos(offset))
	case kind == jsontext.KindBeginArray:
		return r.readArray(depth + 1)
	}
	return r.readObject(depth + 1)
}

func (r *jsonReader) readArray(depth int) (any, error) {
	list := []any{}
	for r.decoder.PeekKind() != jsontext.KindEndArray {
		item, err := r.readValue(depth)
		if err != nil {
			return nil, err
		}
		list = append(list, item)
	}
	_, _, err := r.readToken()
	return list, err
}

func (r *jsonReader) readObject(depth int) (any, error) {
	object := newRecordAt(r.file.Pos(int(r.decoder.InputOffset()) - 1))
	for {
		token, offset, err := r.readToken()
		if err != nil || token.Kind() == jsontext.KindEndObject {
			return object, err
		}
		key := norm.NFC.String(token.String())
		if object.has(key) {
			return nil, newDuplicateKeyError(r.file.Pos(offset), key)
		}
		value, err := r.readValue(depth)
		if err != nil {
			return nil, err
		}
		object.set(key, value)
	}
}
