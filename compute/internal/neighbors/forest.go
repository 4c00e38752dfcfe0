package neighbors

// forest is a union-find structure. It holds each row's parent, which is never
// a later row, so the root of a set is its first row.
type forest []int32

func newForest(n int) forest {
	f := make(forest, n)
	for i := range f {
		f[i] = int32(i)
	}
	return f
}

func (f forest) root(i int32) int32 {
	for f[i] != i {
		f[i] = f[f[i]]
		i = f[i]
	}
	return i
}

// join merges the sets of two rows, and says whether they were apart.
func (f forest) join(i, j int) bool {
	a, b := f.root(int32(i)), f.root(int32(j))
	f[max(a, b)] = min(a, b)
	return a != b
}
