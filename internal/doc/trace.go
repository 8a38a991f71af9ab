package doc

// Trace is one step in the evaluation of a figure.
type Trace struct {
	Kind TraceKind
	// Name is the rule's, the field's, the item's or the built-in function's.
	Name string
	// Index is the position of an item that has no name.
	Index string
	// Receiver is the value whose field, method or item the step takes.
	Receiver *Operand
	// Type is Receiver's type in Go, or "". It distinguishes members of different types that have one name.
	Type   string
	Inputs []Operand
}

// TraceKind is what a step does.
type TraceKind uint8

// The kinds of step. A FromRange step is an input of a rule's table.
const (
	FromRule TraceKind = iota
	FromField
	FromItem
	FromBuiltin
	FromRange
)

// Operand is a value that a step takes.
type Operand struct {
	// Name is the author's variable or key for it, or "".
	Name string
	// Text is "" for what has neither a printed form nor a name.
	Text string
	// Trace is nil unless the value was computed.
	Trace *Trace
}
