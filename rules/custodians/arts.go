package custodians

// ArtPerPOW multiplies POW to give the rating of a new Art. House value.
const ArtPerPOW = 3

// Art is one of the Quiet Arts, a supernatural ability that costs Coherence.
type Art struct {
	Name     string
	Concerns string
	// Cost and Pushed are paid in Coherence, whether or not the Art works.
	Cost, Pushed int
	// Pool is the range of Coherence at which this Art can be gained.
	Pool Span
}

// Arts lists the Quiet Arts. Ruling: there are three pools.
// House value: the costs, and which Art is in which pool.
func Arts() []Art {
	deep := Span{High: 2}
	middle := deep.nextSpanTo(4)
	shallow := middle.nextSpanTo(MaxCoherence)
	return []Art{
		{"Thread", "links that outlast parting", 1, 2, shallow},
		{"Echo", "the loose filing of time", 1, 2, shallow},
		{"Hollow", "being filed elsewhere", 1, 2, middle},
		{"Witness", "belonging, on paper", 1, 2, middle},
		{"Unmake", "never having been here", 2, 3, deep},
		{"Ledger", "the record itself", 2, 3, deep},
	}
}

// ArtPool lists the Arts that can be gained at coherence, measured before paying for the return.
func ArtPool(coherence int) []Art {
	var pool []Art
	for _, art := range Arts() {
		if art.Pool.Contains(coherence) {
			pool = append(pool, art)
		}
	}
	return pool
}

// ArtRating returns the starting rating of an Art for the score pow.
func ArtRating(pow int) int { return pow * ArtPerPOW }
