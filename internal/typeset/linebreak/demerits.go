package linebreak

const (
	lineCost             = 10
	doubleHyphenDemerits = 30000
	finalHyphenDemerits  = 15000
	// adjacentDemerits are for a loose line next to a tight one.
	adjacentDemerits = 5000
	overfullDemerits = 1e9

	// raggedStretch is the fraction of a ragged line that may be empty at an adjustment ratio of 1.
	raggedStretch = 0.15
	// emergencyStretch gives a line without spaces a finite badness, so that no
	// paragraph needs a second pass.
	emergencyStretch = 0.004
	// epsilon absorbs the rounding error of a line that fits exactly.
	epsilon = 1e-6
)

// extent holds the totals of a range of items.
type extent struct{ width, stretch, shrink float64 }

func (e extent) subtract(start extent) extent {
	return extent{e.width - start.width, e.stretch - start.stretch, e.shrink - start.shrink}
}

// fitness classes a line by how tightly it is set.
type fitness int8

const (
	tight fitness = iota
	decent
	loose
	veryLoose
	fitnessCount
)

// isOverfull reports whether a line cannot be shrunk to fit.
func (o *Options) isOverfull(line extent) bool { return line.width-line.shrink > o.Width+epsilon }

// computeAdjustmentRatio returns 1 for a fully stretched line, and -1 for a fully shrunk one.
func (o *Options) computeAdjustmentRatio(line extent, last bool) float64 {
	shortfall := o.Width - line.width
	switch {
	case shortfall < -epsilon:
		return shortfall / line.shrink
	case last || shortfall <= 0:
		return 0
	case o.Justify:
		return shortfall / (line.stretch + o.Width*emergencyStretch)
	}
	return shortfall / (o.Width * raggedStretch)
}

// computeLineDemerits uses TeX's cubic badness. Where TeX caps it, it continues linearly, so that two very loose lines
// can still be ranked.
func computeLineDemerits(ratio float64) float64 {
	const knee = 4
	ratio = max(ratio, -ratio)
	badness := 100 * ratio * ratio * ratio
	if ratio > knee {
		badness = 100 * knee * knee * (3*ratio - 2*knee)
	}
	return (lineCost + badness) * (lineCost + badness)
}

func (o *Options) classifyFitness(ratio float64) fitness {
	switch {
	case !o.Justify:
		return decent
	case ratio < -0.5:
		return tight
	case ratio <= 0.5:
		return decent
	case ratio <= 1:
		return loose
	}
	return veryLoose
}

// computeBreakDemerits returns the demerits of a break at breakItem, given whether the previous line ends in a hyphen
// and the fitness of both lines.
func computeBreakDemerits(breakItem Item, afterHyphen bool, previous, current fitness) float64 {
	demerits := 0.0
	if breakItem.Cost > 0 {
		demerits = float64(breakItem.Cost) * float64(breakItem.Cost)
	}
	if afterHyphen && breakItem.Flagged {
		demerits += doubleHyphenDemerits
	} else if afterHyphen && breakItem.isForced() {
		demerits += finalHyphenDemerits
	}
	if previous-current > 1 || current-previous > 1 {
		demerits += adjacentDemerits
	}
	return demerits
}
