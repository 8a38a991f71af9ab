package rule

// Numeral is a number that prints as it was written, such as +2, 1.50 or 1,200. Arithmetic and rules use its Value.
type Numeral struct {
	// Value is an int or a float64.
	Value any
	Text  string
}

func (n Numeral) String() string { return n.Text }
