// Package metadata parses front matter, and other tools' configuration files, from YAML, TOML or JSON into one tree.
package metadata

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Kind is the type of a Node.
type Kind int

// The kinds of Node.
const (
	Null Kind = iota
	Scalar
	List
	Map
)

// Node is a parsed value. Its methods accept a nil receiver, which is a missing value.
type Node struct {
	Kind Kind
	// Key is the node's key in its parent Map.
	Key string
	// Text is the value of a Scalar. Numbers, booleans and dates keep their source text.
	Text string
	// KeyOffset and Offset are the byte offsets of the key and the value.
	KeyOffset, Offset int
	// Children are the items of a List or the entries of a Map, in source order. YAML aliases share them.
	Children []*Node
}

// Error is a syntax error or an invalid value.
type Error struct {
	// Offset is in bytes, from the start of the parsed text.
	Offset  int
	Message string
}

func (e *Error) Error() string { return e.Message }

func newError(offset int, format string, args ...any) error {
	return &Error{Offset: offset, Message: fmt.Sprintf(format, args...)}
}

// Get returns the descendant at a path of keys, or nil. Keys match in any case, and the last duplicate wins.
func (n *Node) Get(path ...string) *Node {
	if n == nil || len(path) == 0 {
		return n
	}
	for _, entry := range slices.Backward(n.Entries()) {
		if strings.EqualFold(entry.Key, path[0]) {
			return entry.Get(path[1:]...)
		}
	}
	return nil
}

// Entries returns the children of a Map, and nil for any other kind.
func (n *Node) Entries() []*Node {
	if n == nil || n.Kind != Map {
		return nil
	}
	return n.Children
}

// Items returns the children of a List. Any other non-null value is a list of one item.
func (n *Node) Items() []*Node {
	switch {
	case n == nil || n.Kind == Null:
		return nil
	case n.Kind == List:
		return n.Children
	}
	return []*Node{n}
}

// String returns the text of a Scalar, and "" for any other kind.
func (n *Node) String() string {
	if n == nil {
		return ""
	}
	return n.Text
}

// Strings returns the text of each Scalar among n's Items.
func (n *Node) Strings() (texts []string) {
	for _, item := range n.Items() {
		if item.Kind == Scalar {
			texts = append(texts, item.Text)
		}
	}
	return texts
}

// Bool returns the value of true, yes, on or 1, or of false, no, off or 0, in any case. For other text ok is false.
func (n *Node) Bool() (value, ok bool) {
	switch strings.ToLower(strings.TrimSpace(n.String())) {
	case "true", "yes", "on", "1":
		return true, true
	case "false", "no", "off", "0":
		return false, true
	}
	return false, false
}

// IsTrue reports whether n is a boolean that is true.
func (n *Node) IsTrue() bool {
	value, _ := n.Bool()
	return value
}

// IsFalse reports whether n is a boolean that is false.
func (n *Node) IsFalse() bool {
	value, ok := n.Bool()
	return ok && !value
}

// Merge returns base with each entry replaced by override's, recursively where both are maps. It modifies neither.
func Merge(base, override *Node) *Node {
	if override == nil || override.Kind == Null && base != nil {
		return base
	}
	if base == nil || base.Kind != Map || override.Kind != Map {
		return override
	}
	merged := *override
	merged.Children = slices.DeleteFunc(slices.Clone(base.Children), func(entry *Node) bool {
		return override.Get(entry.Key) != nil
	})
	for _, entry := range override.Children {
		merged.Children = append(merged.Children, Merge(base.Get(entry.Key), entry))
	}
	return &merged
}

// GetErrorOffset returns the Offset of err, which a function of this package returned.
func GetErrorOffset(err error) int {
	if parseError, ok := errors.AsType[*Error](err); ok {
		return parseError.Offset
	}
	return 0
}
