package grid

import (
	"context"
	"slices"
	"strings"

	"github.com/unroll-app/unroll/compute/internal/advice"
)

// readRecords finds the table among the records of a text file or a sheet, and parses its cells.
func readRecords(ctx context.Context, r records, o Options) (*Grid, error) {
	if o.Transpose {
		return readTransposed(ctx, r, o)
	}
	return readAsStored(ctx, r, o)
}

// readAsStored reads the table with the rows that it has in the file.
func readAsStored(ctx context.Context, r records, o Options) (*Grid, error) {
	l, err := findLayout(r, o)
	if err != nil {
		return nil, err
	}
	body := l.body(r, o)
	doubtful := o.Header == nil && l.count(l.names, text) == 0 && !hasRoleName(l.names)
	if want := l.expectedRows(o); doubtful && want > 0 && body.len() != want {
		o.Header = new(l.names == nil)
		if other, err := findLayout(r, o); err == nil {
			if otherBody := other.body(r, o); otherBody.len() == want {
				l, body = other, otherBody
			}
		}
	}
	g, err := l.parse(ctx, body)
	if err != nil || l.markShown || o.Version1 {
		return g, err
	}
	column, err := g.groupedColumn(l.mark)
	if column < 0 {
		return g, err
	}
	l.notes = append(l.notes, advice.Notef("Took the %ss in column %d to separate thousands, since they stand among whole numbers.", l.mark, column+1).
		Or(l.mark.choose("Read them as decimals")))
	l.mark = l.mark.other()
	return l.parse(ctx, body)
}

// expectedRows is 0 if the options do not tell.
func (l *layout) expectedRows(o Options) int {
	rows := o.LabelRows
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
func (l *layout) body(r records, o Options) selection {
	s := selection{r, make([]int32, 0, r.len())}
	d, isText := r.(*delimited)
	var row []string
	for i := l.first; i < r.len(); i++ {
		// Splitting is slow, and its first byte shows that nearly any line is no comment.
		if !isText || d.marked && startsWithMark(d.text[d.starts[i]:]) {
			if row = r.fields(row[:0], i); l.isComment(row) {
				continue
			}
		}
		s.kept = append(s.kept, int32(i))
	}
	if last := s.len() - 1; last > 1 && isTotal(s.fields(nil, last)) && !isTotal(s.fields(nil, last-1)) {
		l.notes = append(l.notes, advice.Notef("Left out the totals on %s.", s.place(last, 0)))
		s.kept = s.kept[:last]
	}
	if isText && len(d.bare) > 0 && s.len() > 0 {
		s.kept = l.withEmptyRows(d, s, o)
	}
	return s
}

// withEmptyRows adds the lines of bare separators that are samples with every value missing, as pandas writes them.
// Spreadsheets write the same for a gap in the layout. It is taken for one where a sample would have a name,
// under a header of several levels, and in a run at the end.
func (l *layout) withEmptyRows(d *delimited, body selection, o Options) []int32 {
	top := d.starts[max(0, l.first-1)]
	if l.first == 0 {
		top = -1
	} else if l.levels {
		top = d.starts[l.first]
	}
	from, _ := slices.BinarySearch(d.bare, top)
	lastRow := int(body.kept[body.len()-1])
	to, _ := slices.BinarySearch(d.bare, d.starts[lastRow])
	if to == len(d.bare)-1 && lastRow == d.len()-1 {
		to++
	}
	rows := sample(body)
	areGaps := o.Version1 || o.Square || o.Transpose || !l.numeric[0] && areRowNames(rows) || l.names != nil && l.names[0] == ""
	kept, gaps := body.kept, []int(nil)
	for b := from; b < to; b++ {
		if areGaps || len(d.fields(nil, d.len()+b)) < l.width {
			gaps = append(gaps, d.bare[b])
		} else {
			kept = append(kept, int32(d.len()+b))
		}
	}
	if gaps != nil {
		l.notes = append(l.notes, advice.Notef("Left out the empty rows: %d, from %s on.", len(gaps), d.lineAt(gaps[0])))
	}
	slices.SortFunc(kept, func(i, j int32) int {
		a, _ := d.span(int(i))
		b, _ := d.span(int(j))
		return a - b
	})
	return kept
}

func startsWithMark(line string) bool {
	line = strings.TrimLeft(line, " \t")
	return line != "" && strings.IndexByte("#%/`", line[0]) >= 0
}

func isTotal(row []string) bool {
	first := slices.IndexFunc(row, isFilled)
	return first >= 0 && slices.Contains([]string{"total", "totals", "grand total"}, strings.ToLower(strings.TrimSuffix(row[first], ":")))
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
