package grid

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/progress"
)

// readRecords finds the table among the records of a text file or a sheet, and parses its cells.
func readRecords(ctx context.Context, r records, o Options) (*Grid, error) {
	if o.Transpose {
		g, err := readRecords(ctx, r, Options{})
		if err != nil {
			return nil, err
		}
		if r, err = g.transposeCells(); err != nil {
			return nil, err
		}
	}
	l, err := findLayout(r, o.Header)
	if err != nil {
		return nil, err
	}
	body := l.body(r)
	if want := l.expectedRows(o); o.Header == nil && want > 0 && body.len() != want {
		if other, err := findLayout(r, new(l.names == nil)); err == nil {
			if otherBody := other.body(r); otherBody.len() == want {
				l, body = other, otherBody
			}
		}
	}
	return l.parse(ctx, body)
}

// expectedRows is 0 if the options do not tell.
func (l *layout) expectedRows(o Options) int {
	rows := o.Rows
	for j, numeric := range l.numeric {
		if o.Square && numeric && (l.names == nil || l.names[j] != "" && !hasRoleName(l.names[j:j+1])) {
			rows++
		}
	}
	return rows
}

// selection is some of a file's records.
type selection struct {
	records
	kept []int32
}

func (s selection) len() int { return len(s.kept) }

func (s selection) fields(dst []string, i int) []string { return s.records.fields(dst, int(s.kept[i])) }

func (s selection) place(i, column int) string { return s.records.place(int(s.kept[i]), column) }

// body is the records of data: those below the header, less comments and a closing row of totals.
func (l *layout) body(r records) records {
	s := selection{r, make([]int32, 0, r.len())}
	d, isText := r.(*delimited)
	var row []string
	for i := l.first; i < r.len(); i++ {
		// Splitting is dear, and a line's first byte clears nearly all of them.
		if !isText || strings.IndexByte("#%/`", strings.TrimLeft(d.text[d.starts[i]:], " \t")[0]) >= 0 {
			if row = r.fields(row[:0], i); l.isComment(row) {
				continue
			}
		}
		s.kept = append(s.kept, int32(i))
	}
	if last := s.len() - 1; last > 1 && isTotal(s.fields(nil, last)) && !isTotal(s.fields(nil, last-1)) {
		l.notes = append(l.notes, fmt.Sprintf("Left out the totals on %s.", s.place(last, 0)))
		s.kept = s.kept[:last]
	}
	return s
}

func isTotal(row []string) bool {
	first := slices.IndexFunc(row, func(cell string) bool { return cell != "" })
	return first >= 0 && slices.Contains([]string{"total", "totals", "grand total"}, strings.ToLower(strings.TrimSuffix(row[first], ":")))
}

// parse reads every cell, in parallel.
func (l *layout) parse(ctx context.Context, r records) (*Grid, error) {
	g, err := allocate(r.len(), l.width)
	if err != nil {
		return nil, err
	}
	g.Names, g.Notes, g.cells, g.Tallies = l.names, l.notes, r, make([]Tally, l.width)
	var (
		mu       sync.Mutex
		workers  []*rowParser
		stage    = progress.Start(ctx, "reading", g.Rows)
		firstBad = g.Rows
	)
	err = parallel.ForWith(ctx, g.Rows, g.Grain(), func() *rowParser {
		mu.Lock()
		defer mu.Unlock()
		workers = append(workers, &rowParser{layout: l, tallies: make([]Tally, l.width)})
		return workers[len(workers)-1]
	}, func(p *rowParser, lo, hi int) {
		for i := lo; i < hi && p.err == nil; i++ {
			p.parse(g.Values[i*l.width:(i+1)*l.width], r, i)
		}
		stage.Add(hi - lo)
	})
	if err != nil {
		return nil, err
	}
	for _, p := range workers {
		if p.err != nil && p.row < firstBad {
			firstBad, err = p.row, p.err
		}
		for j, t := range p.tallies {
			g.Tallies[j].add(t)
		}
	}
	return g, err
}

func (t *Tally) add(more Tally) {
	if more.Texts > 0 && (t.Texts == 0 || more.FirstText < t.FirstText) {
		t.FirstText = more.FirstText
	}
	t.Numbers += more.Numbers
	t.Texts += more.Texts
	t.Infinite = t.Infinite || more.Infinite
}

// rowParser is one goroutine's share of the parsing. It meets its rows in ascending order.
type rowParser struct {
	*layout
	tallies []Tally
	cells   []string
	row     int
	err     error
}

func (p *rowParser) parse(dst []float64, r records, row int) {
	p.cells, p.row = r.fields(p.cells[:0], row), row
	if n := len(p.cells); n != p.width {
		// Labels at the end of a row may be left off, but not numbers.
		if filled(p.cells) > p.width || n < len(p.numeric) && slices.Contains(p.numeric[n:], true) {
			p.err = p.ragged(r.place(row, 0))
			return
		}
		p.cells = padded(p.cells, p.width)
	}
	for j, cell := range p.cells {
		v, k := p.mark.parse(cell)
		dst[j] = v
		switch {
		case k == number:
			p.tallies[j].Numbers++
			if math.IsInf(v, 0) {
				p.tallies[j].Infinite = true
			}
		case k == ambiguous && j < len(p.numeric) && p.numeric[j]:
			p.err = fmt.Errorf("%s, column %d: the comma in %s could mark decimals or thousands; save the numbers with a decimal point and no grouping",
				r.place(row, j), j+1, Quote(cell))
			return
		case k != missing:
			p.tallies[j].add(Tally{Texts: 1, FirstText: row})
		}
	}
}

func (p *rowParser) ragged(place string) error {
	n := len(p.cells)
	if n > p.width {
		return fmt.Errorf("%s has %d columns where the table has %d, so column %d is one too many; remove it, or put quotes around a value that holds the separator",
			place, filled(p.cells), p.width, p.width+1)
	}
	return fmt.Errorf("%s has %d of the table's %d columns, so column %d is absent; complete the line, or put # before it to leave it out",
		place, n, p.width, n+1)
}

// stored is records held in memory, all of one width.
type stored struct {
	rows  [][]string
	width int
	where func(i, column int) string
}

func (s *stored) len() int { return len(s.rows) }

func (s *stored) fields(dst []string, i int) []string {
	return padded(append(dst, s.rows[i]...), len(dst)+s.width)
}

func (s *stored) place(i, column int) string { return s.where(i, column) }

// transposeCells turns the table with its header, which becomes the first column.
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
