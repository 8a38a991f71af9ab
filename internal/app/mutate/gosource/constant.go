package gosource

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"rulebook/internal/template/mutant"
)

// A constantChange replaces the value or the operator of a constant expression.
type constantChange struct {
	node  ast.Expr
	value constant.Value
	op    token.Token
}

// A definition is the expression of a named constant, with its iota.
type definition struct {
	value ast.Expr
	iota  int
}

func (r *Rules) recordDefinitions(f *sourceFile) {
	for node := range ast.Preorder(f.tree) {
		declaration, ok := node.(*ast.GenDecl)
		if !ok || declaration.Tok != token.CONST {
			continue
		}
		var values []ast.Expr
		for i, spec := range declaration.Specs {
			spec := spec.(*ast.ValueSpec)
			if spec.Values != nil {
				values = spec.Values
			}
			for j, name := range spec.Names {
				r.definitions[r.info.Defs[name]] = definition{values[j], i}
			}
		}
	}
}

var constantOperators = map[token.Token]token.Token{
	token.ADD: token.SUB, token.SUB: token.ADD, token.MUL: token.ADD, token.QUO: token.MUL, token.REM: token.QUO,
}

// findConstantMutants adds the mutants of the constant expression e, and reports whether to visit its children.
func (r *Rules) findConstantMutants(f *sourceFile, e ast.Expr, stack []ast.Node) bool {
	original, extent := r.info.Types[e].Value, f.getSpan(e)
	addValueChange := func(mutated constant.Value, text string) {
		c := r.addChange(f, extent, text, f.getText(extent)+" to "+text)
		c.constantChange, r.constants[e] = constantChange{node: e, value: mutated}, append(r.constants[e], c)
	}
	switch n := e.(type) {
	case *ast.BinaryExpr:
		if to, ok := constantOperators[n.Op]; ok && original.Kind() != constant.String {
			c := r.addOperatorChange(f, n.OpPos, n.Op.String(), to.String())
			c.constantChange, r.constants[e] = constantChange{node: e, op: to}, append(r.constants[e], c)
		}
	case *ast.BasicLit:
		switch n.Kind {
		case token.INT, token.FLOAT:
			mutated := constant.BinaryOp(constant.MakeFromLiteral(n.Value, n.Kind, 0), token.ADD, constant.MakeInt64(1))
			addValueChange(mutated, formatConstant(mutated))
		case token.STRING:
			for _, mutated := range append(mutant.MutateDice(constant.StringVal(original)),
				r.findNextReturnedName(n, stack)...) {
				addValueChange(constant.MakeString(mutated), strconv.Quote(mutated))
			}
		}
	case *ast.Ident, *ast.SelectorExpr:
		named, _ := r.resolveName(e).(*types.Const)
		if named != nil && named.Parent() == types.Universe && original.Kind() == constant.Bool {
			addValueChange(constant.UnaryOp(token.NOT, original, 0), strconv.FormatBool(!constant.BoolVal(original)))
		} else if next := r.findNextMember(named, r.listSiblingValues(e, stack)); next != nil {
			addValueChange(next.Val(), f.getText(span{extent.start, extent.end - len(named.Name())})+next.Name())
		}
		return false
	}
	return true
}

func (r *Rules) resolveName(e ast.Expr) types.Object {
	switch e := e.(type) {
	case *ast.Ident:
		return r.info.Uses[e]
	case *ast.SelectorExpr:
		return r.info.Uses[e.Sel]
	}
	return nil
}

// listSiblingValues returns the other case values of a switch, or keys of a composite literal, which e must not
// duplicate.
func (r *Rules) listSiblingValues(e ast.Expr, stack []ast.Node) (values []constant.Value) {
	var others []ast.Expr
	switch parent := stack[len(stack)-1].(type) {
	case *ast.CaseClause:
		for _, clause := range stack[len(stack)-2].(*ast.BlockStmt).List {
			others = append(others, clause.(*ast.CaseClause).List...)
		}
	case *ast.KeyValueExpr:
		for _, item := range stack[len(stack)-2].(*ast.CompositeLit).Elts {
			if pair, ok := item.(*ast.KeyValueExpr); ok && parent.Key == e {
				others = append(others, pair.Key)
			}
		}
	}
	for _, other := range others {
		if value := r.info.Types[other].Value; value != nil {
			values = append(values, value)
		}
	}
	return values
}

// findNextMember returns the next constant of the same named type as named, if they are defined by strings or iota,
// skipping usedValues.
func (r *Rules) findNextMember(named *types.Const, usedValues []constant.Value) *types.Const {
	if named == nil {
		return nil
	}
	enumeration, ok := named.Type().(*types.Named)
	if !ok {
		return nil
	}
	var members []*types.Const
	for object, defined := range r.definitions {
		member, ok := object.(*types.Const)
		isMember := ok && member.Pkg() == enumeration.Obj().Pkg() && member.Parent() == member.Pkg().Scope() &&
			types.Identical(member.Type(), enumeration)
		if isMember && member.Exported() == named.Exported() && r.isEnumValue(defined.value) {
			members = append(members, member)
		}
	}
	slices.SortFunc(members, func(a, b *types.Const) int { return cmp.Compare(a.Pos(), b.Pos()) })
	i := slices.Index(members, named)
	if i < 0 {
		return nil
	}
	next, _ := mutant.FindNext(members, i, func(member *types.Const) bool {
		return !slices.ContainsFunc(append(usedValues, named.Val()), func(v constant.Value) bool {
			return constant.Compare(v, token.EQL, member.Val())
		})
	})
	return next
}

func (r *Rules) isEnumValue(value ast.Expr) bool {
	for node := range ast.Preorder(value) {
		switch n := node.(type) {
		case *ast.BasicLit:
			if n.Kind == token.STRING {
				return true
			}
		case *ast.Ident:
			if n.Name == "iota" {
				return true
			}
		}
	}
	return false
}

// findNextReturnedName returns, if literal is a name such as "Easy" in a return statement, the next such name in that
// function.
func (r *Rules) findNextReturnedName(literal *ast.BasicLit, stack []ast.Node) []string {
	var names []string
	ownIndex := -1
	for node := range ast.Preorder(stack[1]) {
		if result, ok := node.(*ast.ReturnStmt); ok && len(result.Results) > 0 {
			text, ok := result.Results[0].(*ast.BasicLit)
			if ok && text.Kind == token.STRING && mutant.IsName(constant.StringVal(r.info.Types[text].Value)) {
				if text == literal {
					ownIndex = len(names)
				}
				names = append(names, constant.StringVal(r.info.Types[text].Value))
			}
		}
	}
	if ownIndex >= 0 {
		if next, found := mutant.FindNext(names, ownIndex, func(name string) bool {
			return name != names[ownIndex]
		}); found {
			return []string{next}
		}
	}
	return nil
}

// instrumentConstants instruments each outermost constant expression in f. A constant declaration cannot vary at run
// time, so its uses are instrumented instead.
func (r *Rules) instrumentConstants(f *sourceFile) {
	ast.Inspect(f.tree, func(node ast.Node) bool {
		if declaration, ok := node.(*ast.GenDecl); ok && declaration.Tok == token.CONST {
			return false
		}
		e, ok := node.(ast.Expr)
		if !ok || r.info.Types[e].Value == nil {
			return true
		}
		original := r.info.Types[e]
		for _, c := range r.collectChanges(e, nil) {
			mutated := r.evaluateConstant(e, 0, c.constantChange)
			if mutated.Kind() == constant.Unknown {
				c.needsOwnBuild = true
			} else if !constant.Compare(mutated, token.EQL, original.Value) {
				f.addEdit(e, []*change{c}, fmt.Sprintf("mutantSelect[%s](%d, %s, ", f.formatType(original.Type), c.id,
					formatConstant(mutated)), f.getSpan(e), ")")
			}
		}
		return false
	})
}

// collectChanges appends the changes within e, and within the definitions of the constants that it refers to.
func (r *Rules) collectChanges(e ast.Expr, changes []*change) []*change {
	for node := range ast.Preorder(e) {
		part, _ := node.(ast.Expr)
		for _, c := range r.constants[part] {
			if !slices.Contains(changes, c) {
				changes = append(changes, c)
			}
		}
		if name, ok := node.(*ast.Ident); ok {
			if defined, ok := r.definitions[r.info.Uses[name]]; ok {
				changes = r.collectChanges(defined.value, changes)
			}
		}
	}
	return changes
}

// evaluateConstant returns the value of e with c applied and iota equal to iotaValue. It is unknown if only the
// compiler can compute it.
func (r *Rules) evaluateConstant(e ast.Expr, iotaValue int, c constantChange) constant.Value {
	if e == c.node && c.value != nil {
		return c.value
	}
	switch n := e.(type) {
	case *ast.ParenExpr:
		return r.evaluateConstant(n.X, iotaValue, c)
	case *ast.UnaryExpr:
		return constant.UnaryOp(n.Op, r.evaluateConstant(n.X, iotaValue, c), 0)
	case *ast.BinaryExpr:
		op := n.Op
		if e == c.node {
			op = c.op
		}
		return applyOperator(r.evaluateConstant(n.X, iotaValue, c), op, r.evaluateConstant(n.Y, iotaValue, c),
			r.hasBasicKind(e, types.IsInteger))
	case *ast.CallExpr:
		if r.info.Types[n.Fun].IsType() &&
			r.hasBasicKind(e, types.IsString) == r.hasBasicKind(n.Args[0], types.IsString) {
			return r.evaluateConstant(n.Args[0], iotaValue, c)
		}
		if slices.ContainsFunc(r.collectChanges(e, nil), func(nested *change) bool { return nested.node == c.node }) {
			return constant.MakeUnknown()
		}
	}
	named := r.resolveName(e)
	if defined, ok := r.definitions[named]; ok {
		return r.evaluateConstant(defined.value, defined.iota, c)
	}
	if named == types.Universe.Lookup("iota") {
		return constant.MakeInt64(int64(iotaValue))
	}
	return r.info.Types[e].Value
}

func applyOperator(x constant.Value, op token.Token, y constant.Value, isInteger bool) constant.Value {
	switch {
	case x.Kind() == constant.Unknown || y.Kind() == constant.Unknown ||
		(op == token.QUO || op == token.REM) && constant.Sign(y) == 0:
		return constant.MakeUnknown()
	case op == token.SHL || op == token.SHR:
		if shiftCount, exact := constant.Uint64Val(constant.ToInt(y)); exact {
			return constant.Shift(constant.ToInt(x), op, uint(shiftCount))
		}
		return constant.MakeUnknown()
	case op.Precedence() == token.EQL.Precedence():
		return constant.MakeBool(constant.Compare(x, op, y))
	case isInteger && op == token.QUO:
		op = token.QUO_ASSIGN // In go/constant this selects integer division.
	}
	if isInteger {
		x, y = constant.ToInt(x), constant.ToInt(y)
	}
	return constant.BinaryOp(x, op, y)
}

func formatConstant(value constant.Value) string {
	if value.Kind() == constant.Float {
		number, _ := constant.Float64Val(value)
		return strconv.FormatFloat(number, 'g', -1, 64)
	}
	return value.ExactString()
}
