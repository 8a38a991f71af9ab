package gosource

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strconv"
	"strings"

	"rulebook/internal/template/mutant"
)

// findMutants adds the mutants of f. Those of constants are instrumented later, at each use.
func (r *Rules) findMutants(f *sourceFile) {
	ast.PreorderStack(f.tree, nil, func(node ast.Node, stack []ast.Node) bool {
		if e, ok := node.(ast.Expr); ok && r.info.Types[e].Value != nil {
			return r.findConstantMutants(f, e, stack)
		}
		switch n := node.(type) {
		case *ast.IfStmt:
			r.mutateCondition(f, n.Cond)
		case *ast.SwitchStmt:
			for _, clause := range n.Body.List {
				for _, e := range clause.(*ast.CaseClause).List {
					if n.Tag == nil {
						r.mutateCondition(f, e)
					}
				}
			}
		case *ast.BinaryExpr:
			r.mutateBinary(f, n)
		case *ast.UnaryExpr:
			r.mutateUnary(f, n)
		case *ast.AssignStmt:
			if op := strings.TrimSuffix(n.Tok.String(), "="); mutant.Operators[op] != "" {
				r.mutateAssignment(f, n, n.Lhs[0], op, n.TokPos, f.getSpan(n.Rhs[0]))
			}
		case *ast.IncDecStmt:
			// Reversing a loop's step would only make it infinite.
			if _, isLoopStep := stack[len(stack)-1].(*ast.ForStmt); !isLoopStep {
				r.mutateIncDec(f, n)
			}
		case *ast.CallExpr:
			r.mutateCall(f, n)
		}
		return true
	})
}

// isErrorCheck reports whether e compares an error with nil, which is not a game rule.
func (r *Rules) isErrorCheck(e ast.Expr) bool {
	comparison, ok := ast.Unparen(e).(*ast.BinaryExpr)
	return ok && r.info.Types[comparison.Y].IsNil() &&
		types.Identical(r.info.TypeOf(comparison.X), types.Universe.Lookup("error").Type())
}

func (r *Rules) mutateCondition(f *sourceFile, e ast.Expr) {
	if r.isErrorCheck(e) || r.info.Types[e].Value != nil {
		return
	}
	at := f.getSpan(e)
	c := r.addChange(f, at, "false && ("+f.getText(at)+")", mutant.ConditionToFalse)
	f.addEdit(e, []*change{c}, "(!", c.formatIsActive(), " && (", at, "))")
}

func (c *change) formatIsActive() string { return fmt.Sprintf("mutantIsActive(%d)", c.id) }

// formatSelect returns an expression that evaluates to changed if c is active, and otherwise to original.
func (c *change) formatSelect(changed, original string) string {
	return fmt.Sprintf("mutantSelect(%d, %s, %s)", c.id, changed, original)
}

func (r *Rules) addOperatorChange(f *sourceFile, at token.Pos, from, to string) *change {
	return r.addChange(f, f.newSpan(at, len(from)), to, from+" to "+to)
}

func (r *Rules) mutateBinary(f *sourceFile, e *ast.BinaryExpr) {
	from := e.Op.String()
	to, x, y := mutant.Operators[from], f.getSpan(e.X), f.getSpan(e.Y)
	if to == "" || r.isErrorCheck(e) || e.Op == token.ADD && r.hasBasicKind(e, types.IsString) {
		return
	}
	c := r.addOperatorChange(f, e.OpPos, from, to)
	switch e.Op {
	case token.LAND, token.LOR: // By De Morgan's laws, negating the operands and the result swaps them.
		f.addEdit(e, []*change{c}, "(", c.formatIsActive(), " != (", c.formatIsActive(), " != (", x, ") ", from, " ",
			c.formatIsActive(), " != (", y, ")))")
	case token.EQL, token.NEQ:
		f.addEdit(e, []*change{c}, "(", c.formatIsActive(), " != (", f.getSpan(e), "))")
	case token.LSS, token.LEQ, token.GTR, token.GEQ:
		f.addEdit(e, []*change{c}, "mutantCompare(", x, ", ", c.formatSelect(strconv.Quote(to), strconv.Quote(from)),
			", ", y, ")")
	default:
		changes, op := []*change{c}, c.formatSelect(strconv.Quote(to), strconv.Quote(from))
		if e.Op == token.QUO && r.hasBasicKind(e, types.IsInteger) {
			roundingChange := r.addRoundingChange(f, e)
			changes, op = append(changes, roundingChange), roundingChange.formatSelect(`"up"`, op)
		}
		f.addEdit(e, changes, "mutantArithmetic(", x, ", ", op, ", ", y, ")")
	}
}

func (r *Rules) addRoundingChange(f *sourceFile, e *ast.BinaryExpr) *change {
	text := fmt.Sprintf("((%s + %[2]s - 1) / %[2]s)", f.getText(f.getSpan(e.X)), f.getText(f.getSpan(e.Y)))
	return r.addChange(f, f.getSpan(e), text, "rounding down to up")
}

// hasBasicKind reports whether the type of e has kind. A type parameter that does not admit string counts as an
// integer.
func (r *Rules) hasBasicKind(e ast.Expr, kind types.BasicInfo) bool {
	t := r.info.TypeOf(e)
	if parameter, ok := t.(*types.TypeParam); ok {
		t = types.Typ[types.Int]
		if types.Satisfies(types.Typ[types.String], parameter.Underlying().(*types.Interface)) {
			t = types.Typ[types.String]
		}
	}
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&kind != 0
}

func (r *Rules) mutateUnary(f *sourceFile, e *ast.UnaryExpr) {
	switch e.Op {
	case token.NOT:
		c := r.addChange(f, f.newSpan(e.OpPos, 1), "", mutant.NotRemoved)
		f.addEdit(e, []*change{c}, "(", c.formatIsActive(), " != ", f.getSpan(e), ")")
	case token.SUB:
		c := r.addChange(f, f.newSpan(e.OpPos, 1), "", mutant.MinusRemoved)
		f.addEdit(e, []*change{c}, "mutantArithmetic(0, ", c.formatSelect(`"+"`, `"-"`), ", ", f.getSpan(e.X), ")")
	}
}

func (r *Rules) mutateAssignment(
	f *sourceFile, statement ast.Stmt, target ast.Expr, op string, at token.Pos, operand span,
) {
	if !r.hasBasicKind(target, types.IsString) {
		to := mutant.Operators[op]
		r.rewriteAssignment(f, statement, target, r.addOperatorChange(f, at, op+"=", to+"="), op, to, operand)
	}
}

func (r *Rules) mutateIncDec(f *sourceFile, statement *ast.IncDecStmt) {
	op := statement.Tok.String()[:1]
	to := mutant.Operators[op]
	r.rewriteAssignment(f, statement, statement.X, r.addOperatorChange(f, statement.TokPos, op+op, to+to), op, to, "1")
}

// rewriteAssignment instruments x += y as x = x + y, unless evaluating x twice would repeat a call.
func (r *Rules) rewriteAssignment(
	f *sourceFile, statement ast.Stmt, target ast.Expr, c *change, from, to string, operand any,
) {
	for node := range ast.Preorder(target) {
		if _, isCall := node.(*ast.CallExpr); isCall {
			c.needsOwnBuild = true
			return
		}
	}
	x := f.getSpan(target)
	f.addEdit(statement, []*change{c}, x, " = mutantArithmetic(", x, ", ",
		c.formatSelect(strconv.Quote(to), strconv.Quote(from)), ", ", operand, ")")
}

var (
	oppositeBuiltins     = map[string]string{"min": "max", "max": "min"}
	replacementFunctions = map[string]string{
		"Ceil": "Floor", "Floor": "Ceil", "Round": "Floor", "Trunc": "Ceil", "Min": "Max", "Max": "Min",
	}
)

func (r *Rules) mutateCall(f *sourceFile, e *ast.CallExpr) {
	switch callee := e.Fun.(type) {
	case *ast.Ident:
		if to := oppositeBuiltins[callee.Name]; to != "" && r.info.Types[callee].IsBuiltin() {
			c := r.addOperatorChange(f, callee.Pos(), callee.Name, to)
			f.addEdit(e, []*change{c}, "mutantExtreme(", c.formatSelect(strconv.Quote(to), strconv.Quote(callee.Name)),
				", ", span{f.getOffset(e.Lparen) + 1, f.getOffset(e.End())})
		}
	case *ast.SelectorExpr:
		function, ok := r.info.Uses[callee.Sel].(*types.Func)
		if to := replacementFunctions[callee.Sel.Name]; ok && to != "" &&
			function.FullName() == "math."+callee.Sel.Name {
			c := r.addOperatorChange(f, callee.Sel.Pos(), callee.Sel.Name, to)
			f.addEdit(callee, []*change{c},
				c.formatSelect(f.getText(f.getSpan(callee.X))+"."+to, f.getText(f.getSpan(callee))))
		}
	}
}
