package simd

// Columns is a float64 matrix stored column by column: entry (i, j) is Data[i+j*Stride].
type Columns struct {
	Data   []float64
	Stride int
}

// From returns the part of c whose first entry is (i, j).
func (c Columns) From(i, j int) Columns { return Columns{c.Data[i+j*c.Stride:], c.Stride} }

// Column returns the first m entries of column j.
func (c Columns) Column(j, m int) []float64 { return c.Data[j*c.Stride:][:m] }

// SubtractProduct subtracts a·bᵀ from c, where c is m × n, a is m × k and b is n × k.
func SubtractProduct(c, a, b Columns, m, n, k int) {
	subtractProductGo(c, a, b, m, n, k)
}

func subtractProductGo(c, a, b Columns, m, n, k int) {
	for j := range n {
		target := c.Column(j, m)
		for p := range k {
			factor := b.Data[j+p*b.Stride]
			for i, v := range a.Column(p, m) {
				target[i] -= v * factor
			}
		}
	}
}

// InnerProducts sets c to aᵀ·b, where c is m × n, a is k × m and b is k × n.
func InnerProducts(c, a, b Columns, m, n, k int) {
	innerProductsGo(c, a, b, m, n, k)
}

func innerProductsGo(c, a, b Columns, m, n, k int) {
	for j := range n {
		right := b.Column(j, k)
		for i := range m {
			sum := 0.0
			for p, v := range a.Column(i, k) {
				sum += v * right[p]
			}
			c.Data[i+j*c.Stride] = sum
		}
	}
}
