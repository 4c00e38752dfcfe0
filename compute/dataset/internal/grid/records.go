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
	parse := func() (*Grid, error) {
		g, err := l.parse(ctx, body)
		if err == nil && !o.Version1 {
			l.readDebits(g)
		}
		return g, err
	}
	g, err := parse()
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
	return parse()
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
	if file, ok := r.(spaced); ok && len(file.emptyRows()) > 0 && s.len() > 0 {
		s.kept = l.withEmptyRows(file, s, o)
	}
	return s
}

// spaced is records with empty rows among them, which are numbered after the last record.
type spaced interface {
	records
	// position orders the records and the empty rows as the file does.
	position(i int) int
	// emptyRows lists the positions of those.
	emptyRows() []int
}

// withEmptyRows adds the empty rows that are samples with every value missing, as pandas writes them.
// Spreadsheets write the same for a gap in the layout. It is taken for one where a sample would have a name,
// under a header of several levels, and in a run at the end.
func (l *layout) withEmptyRows(r spaced, body selection, o Options) []int32 {
	top := -1
	switch {
	case l.levels, l.first > 0 && l.names == nil:
		top = r.position(l.first)
	case l.first > 0:
		top = r.position(l.first - 1)
	}
	empty := r.emptyRows()
	from, _ := slices.BinarySearch(empty, top)
	lastRow := int(body.kept[body.len()-1])
	to, _ := slices.BinarySearch(empty, r.position(lastRow))
	if to == len(empty)-1 && lastRow == r.len()-1 {
		to++
	}
	mayName := !l.numeric[0] || l.names != nil && hasRoleName(l.names[:1])
	areGaps := o.Version1 || o.Square || o.Transpose || mayName && areRowNames(sample(body)) || l.names != nil && l.names[0] == ""
	kept, gaps := body.kept, []int(nil)
	for i := r.len() + from; i < r.len()+to; i++ {
		if areGaps || len(r.fields(nil, i)) < l.width {
			gaps = append(gaps, i)
		} else {
			kept = append(kept, int32(i))
		}
	}
	if gaps != nil {
		l.notes = append(l.notes, advice.Notef("Left out the empty rows: %d, from %s on.", len(gaps), r.place(gaps[0], 0)))
	}
	slices.SortFunc(kept, func(i, j int32) int { return r.position(int(i)) - r.position(int(j)) })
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
