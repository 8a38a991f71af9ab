package jsmath

import (
	"math"
	"math/big"
	"sync"
)

// Node computes powers with the C library. Pow follows the method of glibc and musl, with the fused multiply-adds
// that current processors use: a table-driven logarithm in two parts, and then a table-driven exponential.

const (
	tableSize = 128
	// logRangeStart is the bit pattern of the lowest reduced argument of the logarithm, which is near √½.
	logRangeStart = 0x3fe6955500000000
	// tablePrecision is the number of bits to which the tables are computed.
	tablePrecision = 160
)

// A logEntry describes the center c of a subinterval: 1/c, which has few bits, and log c in two parts.
type logEntry struct{ inverse, high, low float64 }

// An expEntry holds 2^(i/tableSize) as power × (1 + relativeError).
type expEntry struct{ power, relativeError float64 }

var logTable = sync.OnceValue(func() (table [tableSize]logEntry) {
	for i := range uint64(tableSize) {
		center := math.Float64frombits(logRangeStart + i<<45 + 1<<44)
		inverse := math.Round(tableSize/center) / tableSize
		if center >= 1 {
			inverse = math.Round(2*tableSize/center) / (2 * tableSize)
		}
		logarithm := computeBigLog(inverse)
		rounded, _ := logarithm.Neg(logarithm).Float64()
		high := math.Round(rounded*0x1p43) / 0x1p43
		low, _ := logarithm.Sub(logarithm, newBigFloat(high)).Float64()
		table[i] = logEntry{inverse, high, low}
	}
	return table
})

var expTable = sync.OnceValue(func() (table [tableSize]expEntry) {
	ratio, exact := newBigFloat(2), newBigFloat(1)
	for root := 1; root < tableSize; root *= 2 {
		ratio.Sqrt(ratio)
	}
	for i := range table {
		power, _ := exact.Float64()
		difference := new(big.Float).Sub(exact, newBigFloat(power))
		relativeError, _ := difference.Quo(difference, newBigFloat(power)).Float64()
		table[i] = expEntry{power, relativeError}
		exact.Mul(exact, ratio)
	}
	return table
})

func newBigFloat(x float64) *big.Float { return big.NewFloat(x).SetPrec(tablePrecision) }

// computeBigLog sums the series of 2 atanh((x−1)/(x+1)). x is between √½ and √2.
func computeBigLog(x float64) *big.Float {
	power := new(big.Float).Quo(newBigFloat(x-1), newBigFloat(x+1))
	square, sum := new(big.Float).Mul(power, power), newBigFloat(0)
	for n := 0.5; n < 30; n++ {
		sum.Add(sum, new(big.Float).Quo(power, newBigFloat(n)))
		power.Mul(power, square)
	}
	return sum
}

// Pow is x ** y.
func Pow(x, y float64) float64 {
	switch {
	case math.IsNaN(y) || math.Abs(x) == 1 && math.IsInf(y, 0):
		return math.NaN()
	case y == 2:
		return x * x
	case !isPositiveFinite(math.Abs(x)) || y == 0 || y == 0.5 || math.Abs(y) > 0x1p63:
		return math.Pow(x, y)
	case x < 0:
		return math.Pow(-1, y) * Pow(-x, y)
	}
	high, low := computeExtendedLog(x)
	product := multiplyUnfused(y, high)
	return computeExtendedExp(product, math.FMA(y, low, math.FMA(y, high, -product)))
}

// computeExtendedLog returns log x as high + low, to about 68 bits.
func computeExtendedLog(x float64) (high, low float64) {
	const ln2High, ln2Low = 0x1.62e42fefa3800p-1, 0x1.ef35793c76730p-45
	fraction, exponent := math.Frexp(x)
	if fraction < math.Float64frombits(logRangeStart) {
		fraction, exponent = 2*fraction, exponent-1
	}
	entry, k := logTable()[(math.Float64bits(fraction)-logRangeStart)>>45], float64(exponent)
	r := math.FMA(fraction, entry.inverse, -1)
	base := math.FMA(k, ln2High, entry.high)
	linear, quadratic := base+r, multiplyUnfused(r, -r/2)
	sum := linear + quadratic
	errorSum := math.FMA(k, ln2Low, entry.low) + (base - linear + r) + math.FMA(-r/2, r, -quadratic) +
		(linear - sum + quadratic)
	series := math.FMA(r, 8*0x1.0002b8b263fc3p-3, -8*0x1.2495b9b4845e9p-3)
	series = math.FMA(quadratic, series, math.FMA(r, -4*0x1.555555529a47ap-3, 4*0x1.999999959554ep-3))
	series = math.FMA(quadratic, series, math.FMA(r, 2*0x1.0000000000006p-2, -2*0x1.555555555556p-2))
	low = math.FMA(r*quadratic, series, errorSum)
	high = sum + low
	return high, sum - high + low
}

// computeExtendedExp returns e to the power high + low.
func computeExtendedExp(high, low float64) float64 {
	if math.Abs(high) > 750 {
		return math.Exp(high)
	}
	const stepHigh, stepLow = 0x1.62e42fefa0000p-8, 0x1.cf79abc9e3b39p-47 // They add up to ln 2 / tableSize.
	const roundingShift = 0x1.8p52
	k := math.FMA(high, tableSize*math.Log2E, roundingShift) - roundingShift
	r := math.FMA(k, -stepLow, math.FMA(k, -stepHigh, high)) + low
	entry, square := expTable()[int(k)&(tableSize-1)], multiplyUnfused(r, r)
	series := math.FMA(square, math.FMA(r, 0x1.555555555543cp-3, 0x1.ffffffffffdbdp-2), entry.relativeError+r)
	series = math.FMA(square*square, math.FMA(r, 0x1.1111167a4d017p-7, 0x1.55555cf172b91p-5), series)
	return math.Ldexp(math.FMA(entry.power, series, entry.power), int(k)>>7)
}
