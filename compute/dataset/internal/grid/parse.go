package grid

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/progress"
)

// parse reads every cell, in parallel.
func (l *layout) parse(ctx context.Context, r selection) (*Grid, error) {
	g, err := allocate(r.len(), l.width)
	if err != nil {
		return nil, err
	}
	g.Names = l.names
	g.Notes = l.notes
	g.cells = r
	g.Tallies = make([]Tally, l.width)
	g.Header, g.Decimal = new(l.names != nil), string(l.mark.symbol())
	file, isPlain := r.records.(*delimited)
	isPlain = isPlain && file.separator != l.mark.symbol() && l.marks == nil && l.numerics == l.width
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
		plain := 0
		for i := lo; i < hi && p.err == nil; i++ {
			dst := g.Values[i*l.width : (i+1)*l.width]
			if record := int(r.kept[i]); isPlain && record < len(file.starts) && scanNumbers(dst, file.text[file.starts[record]:], file.separator, l.mark.symbol()) {
				plain++
			} else {
				p.parse(dst, r, i)
			}
		}
		p.plainRows += plain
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
			t.Numbers += p.plainRows
			g.Tallies[j].add(t)
		}
	}
	return g, err
}

func (l *layout) markIn(column int) mark {
	if column < len(l.marks) {
		return l.marks[column]
	}
	return l.mark
}

// readDebits reads (1250) and 1250- as the negative numbers that accountants mean, in each
// column where they are the only text among numbers. Elsewhere (1) is likelier to be a label.
func (l *layout) readDebits(g *Grid) {
	for j, tally := range g.Tallies[:min(g.Columns, sampleSize)] {
		if tally.Texts == 0 || tally.Numbers == 0 {
			continue
		}
		debits := map[int]float64{}
		for i := tally.FirstText; i < g.Rows; i++ {
			if !math.IsNaN(g.At(i, j)) {
				continue
			}
			if v, k := l.markIn(j).parse(signed(undecorate(g.Row(i)[j]))); k == number {
				debits[i] = v
			} else if k != missing {
				break
			}
		}
		if len(debits) == tally.Texts {
			for i, v := range debits {
				g.Values[i*g.Columns+j] = v
			}
			g.Tallies[j] = Tally{Numbers: tally.Numbers + tally.Texts, Infinite: tally.Infinite}
		}
	}
}

// scanNumbers fills dst if text's first line is just that many plain numbers, without splitting it first.
func scanNumbers(dst []float64, text string, separator, point byte) bool {
	for j := range dst {
		for text != "" && text[0] == ' ' {
			text = text[1:]
		}
		v, length := scanDecimal(text, point)
		end := separator
		if j == len(dst)-1 {
			end = '\n'
		}
		if length == 0 || length == len(text) || text[length] != end {
			return false
		}
		dst[j], text = v, text[length+1:]
	}
	return true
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
	tallies   []Tally
	plainRows int // It counts the rows of nothing but numbers, which the tallies leave out.
	cells     []string
	row       int
	err       error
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
		v, k := p.markIn(j).parse(cell)
		dst[j] = v
		switch {
		case k == number:
			p.tallies[j].Numbers++
			if math.IsInf(v, 0) {
				p.tallies[j].Infinite = true
			}
		case k == ambiguous && j < len(p.numeric) && p.numeric[j]:
			p.err = doubtfulMark(r.place(row, j), j, cell, comma)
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
