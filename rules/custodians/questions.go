package custodians

// These functions express a rule in the terms of the book's sentences, so that a mark can refer to them.

func actsFirst(you, other Turn) bool { return CompareTurns(you, other) < 0 }

func isAllowed(a Agent) bool { return a.Validate() == nil }

// listOfferedArts lists the Arts that a return can bring. The pool goes by your
// Coherence before the return is paid for.
func listOfferedArts(result Result, coherence int) []Art {
	if !ArrivalOf(result, coherence).GainsArt {
		return nil
	}
	return ArtPool(coherence)
}
