package custodians

import "iter"

// Span is the integers from Low to High, inclusive.
type Span struct{ Low, High int }

// Contains reports whether n is in the span.
func (s Span) Contains(n int) bool { return s.Low <= n && n <= s.High }

// Len counts the numbers in the span. It is zero if High is below Low.
func (s Span) Len() int { return clampToZero(s.High - s.Low + 1) }

// nextSpanTo is the span that follows s and ends at high. Tables state only where
// each row ends, so that their rows cannot overlap or leave a gap.
func (s Span) nextSpanTo(high int) Span { return Span{s.High + 1, high} }

// iterateFaces yields every face of a die.
func iterateFaces(sides int) iter.Seq[int] {
	die := Span{}.nextSpanTo(sides)
	return func(yield func(int) bool) {
		for face := die.Low; face <= die.High; face++ {
			if !yield(face) {
				return
			}
		}
	}
}

func divideUp[N ~int](n, divisor N) N { return (n + divisor - 1) / divisor }

func clampToZero[N ~int](n N) N { return max(n, 0) }

func clamp(n, low, high int) int { return min(max(n, low), high) }

func sumIntegers(numbers []int) (total int) {
	for _, n := range numbers {
		total += n
	}
	return total
}
