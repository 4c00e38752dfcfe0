package grid

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/parallel"
)

// parquetField is a leaf of a Parquet schema: one column of the grid or, for a list of numbers, several.
type parquetField struct {
	*parquet.Column
	number       func(parquet.Value) float64 // It is nil for text.
	text         func(parquet.Value) string  // It is nil for numbers that a float64 holds exactly.
	first, width int                         // These give its columns in the grid.
	isLabel      bool                        // It is no feature, whatever its values.
}

// readParquet reads a table whose columns have types. Lists of numbers, as embeddings are stored, become the features.
func readParquet(ctx context.Context, in input, o Options) (*Grid, error) {
	file, err := parquet.OpenFile(in.file, in.file.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, damaged(err)
	}
	unpacked := 0.0
	for _, group := range file.Metadata().RowGroups {
		for _, chunk := range group.Columns {
			unpacked += float64(chunk.MetaData.TotalUncompressedSize)
		}
	}
	if unpacked > maxStream {
		return nil, errTooLong
	}
	fields, names, skipped, err := parquetFields(ctx, file)
	if err != nil {
		return nil, err
	}
	g, err := allocate(int(file.NumRows()), len(names))
	if err != nil {
		return nil, err
	}
	if err := reserve(int64(unpacked) + 16*int64(g.Rows)*int64(len(fields))); err != nil {
		return nil, err
	}
	cells := &typedCells{g, make([][]string, g.Columns)}
	g.Names, g.Tallies, g.cells = names, make([]Tally, g.Columns), cells
	failures := make([]error, len(fields))
	err = parallel.For(ctx, len(fields), 8, func(lo, hi int) { // Eight neighbours share a cache line.
		for f := lo; f < hi; f++ {
			failures[f] = fields[f].read(ctx, cells)
		}
	})
	if err := cmp.Or(err, cmp.Or(failures...)); err != nil {
		return nil, err
	}
	hasList := slices.ContainsFunc(fields, func(f parquetField) bool { return f.width > 1 })
	for _, f := range fields {
		if strings.HasPrefix(f.Name(), "__index_level_") { // This is pandas' index.
			g.Names[f.first] = "row"
		} else if !f.isLabel && (!hasList || f.width > 1) {
			continue
		}
		g.Annotations = append(g.Annotations, f.first)
	}
	if skipped != nil {
		g.Notes = append(g.Notes, advice.Notef("Left out what holds bytes, or lists of anything but numbers: %s.", List(skipped, 12)))
	}
	if o.Transpose {
		return g.transpose(ctx, o)
	}
	return g, nil
}

// parquetFields lays out the fields that can be read, and names the others.
func parquetFields(ctx context.Context, file *parquet.File) (fields []parquetField, names, skipped []string, err error) {
	types, durations := pandasTypes(file), arrowDurations(file)
	for _, path := range file.Schema().Columns() {
		f := parquetField{Column: file.Root(), first: len(names), width: 1}
		for _, name := range path {
			f.Column = f.Column.Column(name)
		}
		f.number, f.text = parquetDecoders(f.Type())
		f.isLabel = types[path[0]].isLabel()
		if unit := durations[path[0]]; unit != 0 { // It is spelt as a workbook's is.
			f.number, f.isLabel = nil, true
			f.text = func(v parquet.Value) string { return spellDuration(time.Duration(integerOf(v)) * unit) }
		}
		switch isList := f.MaxRepetitionLevel() > 0; {
		case f.number == nil && (isList || f.text == nil) || f.MaxRepetitionLevel() > 1:
			skipped = append(skipped, path[0])
			continue
		case isList:
			if f.width, err = f.listLength(ctx); err != nil {
				return nil, nil, nil, err
			} else if f.width == 0 {
				skipped = append(skipped, path[0])
				continue
			}
			f.text = nil
			for k := range f.width {
				names = append(names, fmt.Sprintf("%s_%d", path[0], k+1))
			}
		default:
			names = append(names, strings.Join(path, "."))
		}
		fields = append(fields, f)
	}
	return fields, names, slices.Compact(skipped), nil
}

// each visits a field's values, with the row of each and its place in that row's list, until visit returns false.
func (f parquetField) each(ctx context.Context, visit func(row, place int, v parquet.Value) bool) error {
	pages := f.Pages()
	defer pages.Close()
	values := make([]parquet.Value, 1024)
	for row, place := -1, 0; ctx.Err() == nil; {
		page, err := pages.ReadPage()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return damaged(err)
		}
		for reader := page.Values(); err == nil; {
			var n int
			n, err = reader.ReadValues(values)
			for _, v := range values[:n] {
				if place++; v.RepetitionLevel() == 0 {
					row, place = row+1, 0
				}
				if !visit(row, place, v) {
					return nil
				}
			}
		}
		if !errors.Is(err, io.EOF) {
			return damaged(err)
		}
		parquet.Release(page)
	}
	return ctx.Err()
}

// listLength is the length that all of a field's lists have, but for the empty ones. It is 0 if they differ.
func (f parquetField) listLength(ctx context.Context) (int, error) {
	length, last, even := 0, 0, true
	end := func() {
		even = even && (length == 0 || last == 0 || last == length)
		length = max(length, last)
	}
	err := f.each(ctx, func(_, place int, v parquet.Value) bool {
		if place == 0 {
			end()
		}
		if last = place + 1; place == 0 && v.IsNull() {
			last = 0
		}
		return even && last <= maxColumns
	})
	if end(); !even {
		return 0, err
	}
	return length, err
}

// read fills a field's columns.
func (f parquetField) read(ctx context.Context, cells *typedCells) error {
	g := cells.grid
	var texts []string
	if f.text != nil {
		texts = make([]string, g.Rows)
		cells.texts[f.first] = texts
	}
	rows := 0
	tallies := make([]Tally, f.width)
	err := f.each(ctx, func(row, place int, v parquet.Value) bool {
		if rows = row + 1; row < 0 || row >= g.Rows || place >= f.width {
			return false
		}
		dst := g.Values[row*g.Columns+f.first:][place:f.width]
		if v.IsNull() {
			for k := range dst {
				dst[k] = nan
			}
			return true
		}
		if dst[0] = nan; f.number != nil {
			dst[0] = f.number(v)
		}
		if f.text != nil {
			texts[row] = f.text(v)
		}
		if f.number == nil {
			tallies[place].add(Tally{Texts: 1, FirstText: row})
		} else if !math.IsNaN(dst[0]) {
			tallies[place].add(Tally{Numbers: 1, Infinite: math.IsInf(dst[0], 0)})
		}
		return true
	})
	copy(g.Tallies[f.first:], tallies)
	if err == nil && rows != g.Rows {
		return damaged(fmt.Errorf("its column %s does not have %d rows", Quote(f.Name()), g.Rows))
	}
	return err
}

// typedCells spells the cells of a table that was not read from text.
type typedCells struct {
	grid  *Grid
	texts [][]string // A column that has none spells its numbers instead.
}

func (c *typedCells) len() int { return c.grid.Rows }

func (c *typedCells) place(i, _ int) string { return fmt.Sprintf("row %d", i+1) }

func (c *typedCells) fields(dst []string, i int) []string {
	for j, texts := range c.texts {
		if texts != nil && texts[i] != "" {
			dst = append(dst, texts[i])
		} else {
			dst = append(dst, string(AppendNumber(nil, c.grid.At(i, j))))
		}
	}
	return dst
}
