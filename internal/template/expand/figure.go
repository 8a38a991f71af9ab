package expand

import (
	"cmp"
	"fmt"
	"text/template/parse"

	"rulebook/internal/doc"
	"rulebook/internal/template/funcs"
	"rulebook/internal/template/value"
)

// newFigure returns the ledger figure for v, which prints as text, or nil if it is not a figure.
func (r *executor) newFigure(v value.Value, text string) *doc.Figure {
	switch {
	case funcs.ContainsNumber(v, text):
		return &doc.Figure{
			Origin: v.Origin, Call: v.Call, Trace: v.Trace, Localized: funcs.Localize(r.lib.Locale, v).IsLocalized,
		}
	case len(v.Dependencies) > 0:
		return &doc.Figure{Origin: doc.Computed, Call: v.Call, Kind: doc.WordFigure}
	case r.branchFigure != nil:
		return &doc.Figure{Origin: doc.Computed, Call: r.branchFigure.Call, Kind: doc.WordFigure}
	}
	return nil
}

// A branchChain describes the conditions evaluated so far in an if and its else ifs.
type branchChain struct {
	firstCondition string
	branchNumber   int
	dependsOnRule  bool
}

func (r *executor) executeBranch(n *parse.BranchNode, dot value.Value, c branchChain) error {
	defer r.popVariables(len(r.variables))
	v, err := r.evaluateControlPipeline(n.Pipe, dot)
	if err != nil {
		return err
	}
	c = branchChain{cmp.Or(c.firstCondition, v.Call), c.branchNumber + 1, c.dependsOnRule || len(v.Dependencies) > 0}
	list := n.List
	if !v.IsTruthy() {
		if list = n.ElseList; list != nil && len(list.Nodes) == 1 {
			if next, ok := list.Nodes[0].(*parse.IfNode); ok {
				return r.executeBranch(&next.BranchNode, dot, c)
			}
		}
		c.branchNumber++
	} else if n.NodeType == parse.NodeWith {
		dot = v
	}
	// A with that has no else only binds a value, so it is not a branch figure.
	if _, isBool := v.V.(bool); c.dependsOnRule && (n.NodeType == parse.NodeIf || n.ElseList != nil || isBool) {
		defer func(outer *doc.Figure) { r.branchFigure = outer }(r.branchFigure)
		r.branchFigure = &doc.Figure{
			Origin: doc.Computed, Call: fmt.Sprintf("if %s, branch %d", c.firstCondition, c.branchNumber),
			Kind: doc.BranchFigure,
		}
	}
	return r.executeList(list, dot)
}
