package grid

import (
	"cmp"
	"context"
	"slices"
)

// readTransposed finds the table as it is stored, transposes it, and then looks for its header anew.
func readTransposed(ctx context.Context, r records, o Options) (*Grid, error) {
	original, err := readAsStored(ctx, r, Options{Header: o.Header, Decimal: o.Decimal, Transpose: true, Version1: o.Version1})
	if err != nil {
		return nil, err
	}
	if len(original.Names) > 0 && original.Names[0] == "0" && countsFromZero(original.Names) {
		original.Names = nil // pandas' 0, 1, 2… would become a feature.
	} else if numbers, _ := countKinds(original.Names); numbers > 0 {
		original.Notes = nil // Other numbers stay in the table, whatever was guessed of them.
	}
	g, err := original.transpose(ctx, o)
	if err == nil && *g.Header != *original.Header {
		g.Header, g.HeaderColumn = original.Header, g.Header
	}
	return g, err
}

// transpose reads a table anew with its columns as the rows.
func (g *Grid) transpose(ctx context.Context, o Options) (*Grid, error) {
	cells, err := g.transposeCells()
	if err != nil {
		return nil, err
	}
	o.Transpose, o.Header = false, cmp.Or(o.HeaderColumn, o.Header)
	if o.Decimal == "" && g.Decimal == "," && !o.Version1 {
		o.Decimal = g.Decimal // The separator may have been all that showed it.
	}
	transposed, err := readRecords(ctx, cells, o)
	if err != nil {
		return nil, err
	}
	transposed.Notes = append(g.Notes, transposed.Notes...)
	return transposed, nil
}

// transposeCells transposes the table with its header, which becomes the first column.
func (g *Grid) transposeCells() (*stored, error) {
	if err := reserve(24 * int64(len(g.Values))); err != nil {
		return nil, err
	}
	offset := 0
	if g.Names != nil {
		offset = 1
	}
	s := &stored{rows: make([][]string, g.Columns), width: offset + g.Rows,
		where: func(i, column int) string { return g.Place(max(0, column-offset), i) }}
	for j := range s.rows {
		s.rows[j] = make([]string, s.width)
		if g.Names != nil {
			s.rows[j][0] = g.Names[j]
		}
	}
	for i := range g.Rows {
		for j, cell := range g.Row(i) {
			s.rows[j][offset+i] = cell
		}
	}
	s.rows = slices.DeleteFunc(s.rows, func(row []string) bool { return filled(row) == 0 })
	return s, nil
}
