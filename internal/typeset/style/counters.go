package style

import (
	"maps"
	"slices"
	"strings"

	"rulebook/internal/project/css"
)

// CounterValues holds the value of each counter at one element. It is immutable.
type CounterValues struct{ values map[string]int }

// A counterChange is the number that a counter is reset to, set to or incremented by.
type counterChange struct {
	name   string
	number int
}

// counterChanges holds an element's counter properties, in the order in which they apply.
type counterChanges struct{ resets, increments, sets []counterChange }

// countedTags are the elements that layout visits exactly once, in document order.
var countedTags = strings.Fields(
	"html body article section h1 h2 h3 h4 h5 h6 p ul ol li dl table blockquote div pre figure hr")

// newCounterParser returns a parser of counter names, each with an optional number that defaults to defaultNumber.
func newCounterParser(defaultNumber int) parser[[]counterChange] {
	const maxMagnitude = 1e6
	return allowKeyword("none", func(_ builder, values css.Values) (changes []counterChange, ok bool) {
		for i, v := range values {
			isNumber := v.Kind == css.Number && v.Text == "" && max(v.Number, -v.Number) <= maxMagnitude
			switch {
			case v.Kind == css.Ident:
				changes = append(changes, counterChange{v.Text, defaultNumber})
			case isNumber && i > 0 && values[i-1].Kind == css.Ident:
				changes[len(changes)-1].number = int(v.Number)
			default:
				return nil, false
			}
		}
		return changes, true
	})
}

func printsCounter(d css.Declaration) bool {
	return d.Values.Contains(func(v css.Value) bool { return v.IsFunction("counter") })
}

// UsesCounters reports whether any rule prints a counter.
func (c *Cascade) UsesCounters() bool { return c.usesCounters }

// PageCounterReset returns the number that counter-reset or counter-set gives the page counter, if either does.
func (s *Style) PageCounterReset() (number int, ok bool) {
	for _, change := range slices.Concat(s.resets, s.sets) {
		if change.name == "page" {
			number, ok = change.number, true
		}
	}
	return number, ok
}

// CounterStack tracks the counters during a depth-first traversal of a document.
type CounterStack struct {
	// inScope has the innermost counter last.
	inScope []counter
	depth   int
	// snapshot caches the current values. It is nil after a change.
	snapshot *CounterValues
}

type counter struct {
	counterChange
	// depth is that of the element that created the counter. Its scope ends with that element's parent.
	depth int
}

// Enter starts an element with the style s, and returns the values that it prints. Leave ends the element.
func (c *CounterStack) Enter(s *Style) *CounterValues {
	c.applyChanges(s)
	c.depth++
	for _, pseudo := range [...]*Style{s.BeforeBlock, s.Before, s.AfterBlock, s.After} {
		c.applyChanges(pseudo)
	}
	if c.snapshot == nil {
		c.snapshot = &CounterValues{map[string]int{}}
		for _, counter := range c.inScope {
			c.snapshot.values[counter.name] = counter.number
		}
	}
	return c.snapshot
}

// Leave ends the innermost element.
func (c *CounterStack) Leave() {
	if i := slices.IndexFunc(c.inScope, func(counter counter) bool { return counter.depth >= c.depth }); i >= 0 {
		c.inScope, c.snapshot = c.inScope[:i], nil
	}
	c.depth--
}

func (c *CounterStack) applyChanges(s *Style) {
	if s == nil || s.Hidden {
		return
	}
	for _, change := range s.resets {
		c.findOrCreate(change.name, c.depth).number = change.number
	}
	for _, change := range s.increments {
		c.findOrCreate(change.name, 0).number += change.number
	}
	for _, change := range s.sets {
		c.findOrCreate(change.name, 0).number = change.number
	}
}

// findOrCreate returns the innermost counter called name whose depth is at least minDepth, and invalidates snapshot.
func (c *CounterStack) findOrCreate(name string, minDepth int) *counter {
	c.snapshot = nil
	for i, counter := range slices.Backward(c.inScope) {
		if counter.name == name && counter.depth >= minDepth {
			return &c.inScope[i]
		}
	}
	c.inScope = append(c.inScope, counter{name: name, depth: c.depth})
	return &c.inScope[len(c.inScope)-1]
}

// WithListItem returns a copy of c in which the counter list-item is number.
func (c *CounterValues) WithListItem(number int) *CounterValues {
	values := maps.Clone(c.values)
	values["list-item"] = number
	return &CounterValues{values}
}

// WithCounters returns a copy of s for one element, whose counter values are counters. Its descendants inherit them.
func (s *Style) WithCounters(counters *CounterValues) *Style {
	if s == nil || counters == nil || counters == s.counters {
		return s
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.withCounters[counters] == nil {
		clone := new(*s)
		clone.Owner, clone.counters = clone, counters
		clone.node = &node{cascade: s.cascade, parent: s, element: s.element, matchState: s.matchState}
		for _, pseudo := range [...]**Style{&clone.BeforeBlock, &clone.Before, &clone.AfterBlock, &clone.After,
			&clone.Marker} {
			*pseudo = (*pseudo).WithCounters(counters)
		}
		if s.withCounters == nil {
			s.withCounters = map[*CounterValues]*Style{}
		}
		s.withCounters[counters] = clone
	}
	return s.withCounters[counters]
}

// FormatCounter returns the text of an item that names a counter.
func (s *Style) FormatCounter(item ContentItem) string {
	number := 0
	if s.counters != nil {
		number = s.counters.values[item.Name]
	}
	return FormatNumber(item.Option, number)
}
