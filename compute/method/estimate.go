package method

// These estimates refuse a hopeless job before it starts. Stages whose size
// depends on the data check again, exactly, before they allocate.

// entryBytes is the size of a sparse matrix's entry with its column.
const entryBytes = 16

func coordinateBytes(n int, p Params) float64 { return 2 * 8 * float64(n) * float64(p.Dims) }

// vectorBytes covers the smallest Lanczos basis.
func vectorBytes(n int, p Params) float64 { return 8 * float64(n) * float64(4*p.Dims+16) }

// graphBytes covers the neighbour lists, the graph and a matrix of its shape.
func graphBytes(n int, p Params) float64 {
	return vectorBytes(n, p) + 3*entryBytes*float64(n)*float64(p.K)
}

// alignmentBytes covers a matrix that joins the neighbours of neighbours.
func alignmentBytes(n int, p Params) float64 {
	return graphBytes(n, p) + entryBytes*float64(n)*float64(min(n, 3*p.K))
}

// pairBytes covers one float32 triangle of all pairs, or its landmark columns.
func pairBytes(n int, p Params) float64 {
	if p.approximate(n) {
		return graphBytes(n, p) + 2*float64(p.Landmarks)*float64(p.Landmarks)
	}
	return graphBytes(n, p) + 2*float64(n)*float64(n)
}
