package grid

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
)

// labelLines splits a file of labels as TensorBoard writes it: one line for each row, with tabs
// between any columns. A label may be any word, so no line is a comment, a title or a total.
// The result is nil if the text has another form, or too few or too many lines.
func labelLines(text string, rows int) *stored {
	text = strings.TrimSuffix(text, "\n")
	if breaks := strings.Count(text, "\n"); breaks != rows-1 && breaks != rows {
		return nil
	}
	lines := strings.Split(text, "\n")
	s := &stored{width: 1 + strings.Count(lines[0], "\t"), where: func(i, _ int) string { return fmt.Sprintf("line %d", i+1) }}
	for _, line := range lines {
		if 1+strings.Count(line, "\t") != s.width {
			return nil
		}
		cells, _ := split(nil, line, '\t')
		s.rows = append(s.rows, cells)
	}
	if len(lines) > rows && slices.Max(s.rows[rows]) == "" {
		s.rows = s.rows[:rows] // The extra line is a blank one at the end, and no header.
	}
	return s
}

// readLabels takes the first line as the header if it is one too many, or if it plainly holds names.
func readLabels(ctx context.Context, s *stored, o Options) (*Grid, error) {
	below := sample(s)[min(1, s.len()-1):]
	l := &layout{width: s.width, numeric: numericColumns(below, s.width), mark: max(point, decimalMark(below))}
	hasWords := func(row []string) bool { return l.count(row, text) > 0 }
	guess := s.len() > o.LabelRows || hasRoleName(s.rows[0]) || hasWords(s.rows[0]) && !slices.ContainsFunc(below, hasWords)
	if *cmp.Or(o.Header, &guess) {
		l.names, l.first = padded(s.rows[0], s.width), 1
	}
	body := selection{records: s}
	for i := l.first; i < s.len(); i++ {
		body.kept = append(body.kept, int32(i))
	}
	return l.parse(ctx, body)
}
