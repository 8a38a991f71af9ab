package source

import (
	"rulebook/internal/diag"
	"rulebook/internal/doc"
)

// Uses records how a chapter's templates used the rules.
type Uses struct {
	// Rules holds the names of the rules that it prints, explains or asserts.
	Rules map[string]bool
	// Calls lists the distinct calls that have an input to vary.
	Calls []Call
	Marks []Mark
	// ReadsSources is set if the result depends on a file that explainsSource names.
	ReadsSources bool
	// Fields has a *form.Declaration, which is of a later stage, for each field that is printed.
	Fields []any
	// TypedArguments are errors where strict_inputs is set.
	TypedArguments diag.List
}

// Mark is a rule's table, and the offset in the Markdown of the sentence that explains it.
type Mark struct {
	Offset int
	// ID, if set, names the sentence instead of Offset.
	ID    string
	Table *doc.RuleTable
}

// Call is a call of a rule or a method.
type Call struct {
	Pos diag.Pos
	// Text is the Rule with its inputs.
	Rule, Text string
	// ListNearbyProbes returns the call itself, and then series of probes in which one input moves further away.
	ListNearbyProbes func() [][]Probe
}

// Probe is a call at inputs that the book may never use.
type Probe interface {
	// String is the rule with those inputs.
	String() string
	// Result describes the rule's result. It reports false if the rule exceeded a resource limit.
	Result() (string, bool)
}
