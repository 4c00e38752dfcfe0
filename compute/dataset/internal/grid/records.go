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
	l, err := findLayout(r, o.Header)
	if err != nil {
		return nil, err
	}
	body := l.body(r)
	doubtful := o.Header == nil && l.count(l.names, text) == 0 && !hasRoleName(l.names)
	if want := l.expectedRows(o); doubtful && want > 0 && body.len() != want {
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
func (l *layout) body(r records) selection {
	s := selection{r, make([]int32, 0, r.len())}
	d, isText := r.(*delimited)
	var row []string
	for i := l.first; i < r.len(); i++ {
		// Splitting is dear, and a line's first byte clears nearly all of them.
		if !isText || d.marked && startsWithMark(d.text[d.starts[i]:]) {
			if row = r.fields(row[:0], i); l.isComment(row) {
				continue
			}
		}
		s.kept = append(s.kept, int32(i))
	}
	if isText {
		l.notes = append(l.notes, d.noteBare(l.first)...)
	}
	if last := s.len() - 1; last > 1 && isTotal(s.fields(nil, last)) && !isTotal(s.fields(nil, last-1)) {
		l.notes = append(l.notes, advice.Notef("Left out the totals on %s.", s.place(last, 0)))
		s.kept = s.kept[:last]
	}
	return s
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
