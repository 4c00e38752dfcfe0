package neighbors

// Forest is a union-find structure. It holds each row's parent, which is never
// a later row, so the root of a set is its first row.
type Forest []int32

// NewForest returns n rows, each in a set of its own.
func NewForest(n int) Forest {
	f := make(Forest, n)
	for i := range f {
		f[i] = int32(i)
	}
	return f
}

// Root returns the first row of the set that holds row i.
func (f Forest) Root(i int32) int32 {
	for f[i] != i {
		f[i] = f[f[i]]
		i = f[i]
	}
	return i
}

// Join merges the sets of two rows, and says whether they were apart.
func (f Forest) Join(i, j int) bool {
	a, b := f.Root(int32(i)), f.Root(int32(j))
	f[max(a, b)] = min(a, b)
	return a != b
}
