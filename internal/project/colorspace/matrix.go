package colorspace

// matrix is a 3 × 3 matrix in row-major order.
type matrix [3][3]float64

func diagonalMatrix(v [3]float64) matrix { return matrix{{v[0], 0, 0}, {0, v[1], 0}, {0, 0, v[2]}} }

func (m matrix) apply(v [3]float64) (product [3]float64) {
	for i, row := range m {
		product[i] = row[0]*v[0] + row[1]*v[1] + row[2]*v[2]
	}
	return product
}

func (m matrix) multiply(other matrix) (product matrix) {
	for i, row := range m {
		for j := range 3 {
			product[i][j] = row[0]*other[0][j] + row[1]*other[1][j] + row[2]*other[2][j]
		}
	}
	return product
}

func (m matrix) invert() (inverse matrix) {
	cofactor := func(i, j int) float64 {
		return m[(i+1)%3][(j+1)%3]*m[(i+2)%3][(j+2)%3] - m[(i+1)%3][(j+2)%3]*m[(i+2)%3][(j+1)%3]
	}
	determinant := m[0][0]*cofactor(0, 0) + m[0][1]*cofactor(0, 1) + m[0][2]*cofactor(0, 2)
	for i := range 3 {
		for j := range 3 {
			inverse[j][i] = cofactor(i, j) / determinant
		}
	}
	return inverse
}
