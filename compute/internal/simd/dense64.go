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

// mustHold panics unless c has room for m rows and n columns.
func (c Columns) mustHold(m, n int) { _ = c.Data[m-1+(n-1)*c.Stride] }

// SubtractProduct subtracts a·bᵀ from c, where c is m × n, a is m × k and b is
// n × k. It is fastest where k is at most 128 or so and b fits the second cache.
func SubtractProduct(c, a, b Columns, m, n, k int) {
	if m <= 0 || n <= 0 || k <= 0 {
		return
	}
	c.mustHold(m, n)
	a.mustHold(m, k)
	b.mustHold(n, k)
	kernels[level].subtractProduct(c.Data, a.Data, b.Data, c.Stride, a.Stride, b.Stride, m, n, k)
}

func subtractProductGo(c, a, b []float64, cStride, aStride, bStride, m, n, k int) {
	for j := range n {
		target := c[j*cStride:][:m]
		p := 0
		for ; p+4 <= k; p += 4 {
			a0, a1, a2, a3 := a[p*aStride:][:m], a[(p+1)*aStride:][:m], a[(p+2)*aStride:][:m], a[(p+3)*aStride:][:m]
			b0, b1, b2, b3 := b[j+p*bStride], b[j+(p+1)*bStride], b[j+(p+2)*bStride], b[j+(p+3)*bStride]
			for i := range target {
				target[i] -= a0[i]*b0 + a1[i]*b1 + a2[i]*b2 + a3[i]*b3
			}
		}
		for ; p < k; p++ {
			factor := b[j+p*bStride]
			for i, v := range a[p*aStride:][:m] {
				target[i] -= v * factor
			}
		}
	}
}

// InnerProducts sets c to aᵀ·b, where c is m × n, a is k × m and b is k × n.
// It reads b once for each four columns of a.
func InnerProducts(c, a, b Columns, m, n, k int) {
	const widestRegister = 8
	bulk := k - k%widestRegister
	var tile struct {
		sums  [3][4]float64
		left  [4][]float64
		right [3][]float64
	}
	for i0 := 0; i0 < m; i0 += len(tile.left) {
		// A tile that reaches past the edge repeats the last column.
		for i := range tile.left {
			tile.left[i] = a.Column(min(i0+i, m-1), k)
		}
		for j0 := 0; j0 < n; j0 += len(tile.right) {
			for j := range tile.right {
				tile.right[j] = b.Column(min(j0+j, n-1), k)
			}
			kernels[level].innerTile(&tile.sums, &tile.left, &tile.right, bulk)
			for j := range min(len(tile.right), n-j0) {
				for i := range min(len(tile.left), m-i0) {
					sum := tile.sums[j][i]
					for p := bulk; p < k; p++ {
						sum += tile.left[i][p] * tile.right[j][p]
					}
					c.Data[i0+i+(j0+j)*c.Stride] = sum
				}
			}
		}
	}
}

func innerTileGo(sums *[3][4]float64, a *[4][]float64, b *[3][]float64, k int) {
	a0, a1, a2, a3 := a[0][:k], a[1][:k], a[2][:k], a[3][:k]
	for j, right := range b {
		var s0, s1, s2, s3 float64
		for p, v := range right[:k] {
			s0, s1, s2, s3 = s0+a0[p]*v, s1+a1[p]*v, s2+a2[p]*v, s3+a3[p]*v
		}
		sums[j] = [4]float64{s0, s1, s2, s3}
	}
}
