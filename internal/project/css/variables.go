package css

import (
	"maps"
	"slices"
)

// maxSubstitutedValues limits the size to which nested var() references can expand.
const maxSubstitutedValues = 2000

// ContainsVar reports whether values has a var() reference at any depth.
func (values Values) ContainsVar() bool {
	return values.Contains(func(v Value) bool { return v.IsFunction("var") })
}

// Substitute replaces each var() with the result of lookup, or else with its fallback. A var() that has neither is
// kept, and isComplete is then false.
func (values Values) Substitute(lookup func(name string) (Values, bool)) (_ Values, isComplete bool) {
	if !values.ContainsVar() {
		return values, true
	}
	s := substitution{lookup: lookup, remaining: maxSubstitutedValues, isComplete: true}
	if expanded := s.expand(values); s.remaining > 0 {
		return expanded, s.isComplete
	}
	return values, false
}

type substitution struct {
	lookup     func(string) (Values, bool)
	remaining  int
	isComplete bool
}

func (s *substitution) expand(values Values) Values {
	var expanded Values
	for _, v := range values {
		if s.remaining--; s.remaining <= 0 {
			return nil
		}
		if !v.IsFunction("var") || len(v.Args) == 0 {
			v.Args = s.expand(v.Args)
			expanded = append(expanded, v)
			continue
		}
		replacement, found := s.lookup(v.Args[0].Text)
		if !found && len(v.Args) < 2 {
			expanded, s.isComplete = append(expanded, v), false
			continue
		}
		if !found {
			replacement = v.Args[2:]
		}
		if replacement = s.expand(replacement); len(replacement) > 0 {
			replacement[0].SpaceBefore = true
		}
		expanded = append(expanded, replacement...)
	}
	return expanded
}

// CustomProperties holds the computed custom properties of an element. It is immutable, and nil is the empty set.
type CustomProperties struct {
	parent   *CustomProperties
	computed map[string]customProperty
}

type customProperty struct {
	values  Values
	isValid bool
}

// Lookup returns the value of the named property, in which every var() is substituted.
func (p *CustomProperties) Lookup(name string) (Values, bool) {
	for ; p != nil; p = p.parent {
		if property, ok := p.computed[name]; ok {
			return property.values, property.isValid
		}
	}
	return nil, false
}

// Extend returns the properties of a child element whose cascaded values are declared. A property has no value if it
// is "initial", is part of a reference cycle, or refers without a fallback to one that has no value.
func (p *CustomProperties) Extend(declared map[string]Values) *CustomProperties {
	if len(declared) == 0 {
		return p
	}
	child := &CustomProperties{parent: p, computed: make(map[string]customProperty, len(declared))}
	var (
		stack    []string
		isCyclic = map[string]bool{}
		resolve  func(name string) (Values, bool)
	)
	resolve = func(name string) (Values, bool) {
		values, isDeclared := declared[name]
		if _, isComputed := child.computed[name]; isComputed || !isDeclared {
			return child.Lookup(name)
		}
		if start := slices.Index(stack, name); start >= 0 {
			for _, member := range stack[start:] {
				isCyclic[member] = true
			}
			return nil, false
		}
		stack = append(stack, name)
		values, isValid := values.Substitute(resolve)
		stack = stack[:len(stack)-1]
		switch values.Keyword() {
		case "initial":
			isValid = false
		case "inherit", "unset", "revert", "revert-layer":
			values, isValid = p.Lookup(name)
		}
		child.computed[name] = customProperty{values, isValid && !isCyclic[name]}
		return child.Lookup(name)
	}
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		resolve(name)
	}
	return child
}
