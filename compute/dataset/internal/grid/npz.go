package grid

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

// readNPZ reads the arrays that numpy.savez writes, or the sparse matrix that scipy.sparse.save_npz makes of them.
func readNPZ(ctx context.Context, archive fs.FS, members []string, o Options) (*Grid, error) {
	var variables []variable
	for _, member := range members {
		name, isArray := strings.CutSuffix(member, ".npy")
		if !isArray {
			continue
		}
		a, err := useMember(archive, member, func(in input) (array, error) { return npyHeader(in) })
		if err != nil {
			return nil, fmt.Errorf("%s: %w", Quote(name), err)
		}
		if a.shape == nil {
			a.shape = []int{1}
		}
		v := variable{name: name, shape: a.shape}
		switch {
		case a.kind == 'U' || a.kind == 'S':
			v.texts = func() ([]string, error) {
				data, err := readAllOfMember(ctx, archive, member)
				if err != nil {
					return nil, err
				}
				return a.texts(data[a.offset:])
			}
		case a.converter() != nil || a.kind == 'c':
			v.load = func(transpose bool) (*Grid, error) {
				return readMember(ctx, archive, member, Options{Transpose: transpose})
			}
		}
		variables = append(variables, v)
	}
	if format := findVariable(variables, "format"); format >= 0 && variables[format].texts != nil && findVariable(variables, "shape") >= 0 {
		return readSciPy(ctx, archive, variables[format], o)
	}
	return readVariables(variables, o)
}

func readSciPy(ctx context.Context, archive fs.FS, format variable, o Options) (*Grid, error) {
	names, err := format.texts()
	numbers := func(name string) (values []float64) {
		if err == nil {
			values, err = npyNumbers(ctx, archive, name+".npy")
		}
		return values
	}
	shape := whole(numbers("shape"))
	if err != nil {
		return nil, err
	}
	if len(shape) != 2 || len(names) != 1 {
		return nil, errors.New("its sparse array is no matrix; save one with two axes")
	}
	rows, columns := shape[0], shape[1]
	switch names[0] {
	case "csc":
		rows, columns, o.Transpose = columns, rows, !o.Transpose
		fallthrough
	case "csr":
		c := compressed{rows, columns, whole(numbers("indptr")), whole(numbers("indices")), numbers("data")}
		if err != nil {
			return nil, err
		}
		return c.grid(ctx, o.Transpose)
	case "coo":
		var rowOf, columnOf []int
		if _, absent := fs.Stat(archive, "coords.npy"); absent == nil {
			both := whole(numbers("coords"))
			rowOf, columnOf = slices.Clip(both[:len(both)/2]), both[len(both)/2:]
		} else {
			rowOf, columnOf = whole(numbers("row")), whole(numbers("col"))
		}
		values := numbers("data")
		if err != nil {
			return nil, err
		}
		if o.Transpose {
			return fromTriplets(ctx, columns, rows, columnOf, rowOf, values)
		}
		return fromTriplets(ctx, rows, columns, rowOf, columnOf, values)
	}
	return nil, fmt.Errorf("it is a SciPy matrix in the format %s, which Unroll does not read; save x.tocsr()", Quote(names[0]))
}

// npyNumbers returns an array's numbers in the order stored. There may be more of them than a table has rows.
func npyNumbers(ctx context.Context, archive fs.FS, member string) ([]float64, error) {
	data, err := readAllOfMember(ctx, archive, member)
	if err != nil {
		return nil, err
	}
	a, err := npyHeader(inMemory(data))
	if err != nil {
		return nil, err
	}
	return a.numbers(ctx, data[a.offset:])
}
