// Package rule defines the interface between templates and a game's rules and data, in any language.
//
// A Go game's values are accessed by reflection. Other sources return nil, bool, int, float64, string, Numeral, []any,
// Record and Func.
package rule

import (
	"rulebook/internal/diag"
	"rulebook/internal/template/watchdog"
)

// Set is a game's functions and constants.
type Set struct {
	// Values holds each rule under the name that templates use.
	Values map[string]any
	// Statics holds the members of each rule that is a class or a function.
	Statics map[string]Record
	// Definitions holds the position of each rule, if it is known.
	Definitions map[string]diag.Pos
	// IsSerial is set when the rules must be called by one goroutine, in a
	// fixed order.
	IsSerial bool
	// Watchdog is set if each call of the rules passes through it, and so can be interrupted.
	Watchdog *watchdog.Watchdog
}

// Func is a rule whose arguments are checked by its own language. They may be
// any value that a template can hold.
type Func func(args []any) (any, error)

// Record is a value with named fields that keep their order.
type Record interface {
	// Keys lists the fields that range visits.
	Keys() []string
	// Field returns a field's value; a method is a Func.
	Field(name string) (value any, found bool, err error)
}

// Collection is a Record that holds items apart from its fields, such as a
// JavaScript Map. Range visits its entries.
type Collection interface {
	Record
	Entries() ([]Entry, error)
}

// Entry is an item of a Collection, with its key or index.
type Entry struct{ Key, Item any }

// Identifiable is a Record that equals only itself, as a JavaScript object does.
type Identifiable interface {
	// Identity returns a comparable value that is equal for all references to the same record.
	Identity() any
}

// Positioned is a Record from a data file.
type Positioned interface {
	// Position returns the start of the record in its file, or the zero Pos.
	Position() diag.Pos
}

// Instance is a Record whose class has methods or getters, which Keys omits.
type Instance interface {
	// ListClassMembers returns their names.
	ListClassMembers() []string
}

// Mutable is a Record whose fields a rule can change.
type Mutable interface {
	// WatchField returns a function that reports whether the field at path may have changed in any of records, which
	// belong to the same game as the receiver.
	WatchField(records []Mutable, path string) (hasChanged func() bool)
}
