package grid

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unroll-app/unroll/compute/internal/advice"
)

// layout is where the table lies among a file's records.
type layout struct {
	names     []string // It is nil without a header.
	first     int      // The data starts at this record.
	width     int
	numeric   []bool // It says which columns hold numbers in the sample.
	numerics  int    // It counts those columns.
	levels    bool   // The header has several rows, as pandas writes one with levels.
	mark      mark
	markShown bool   // A number or the options have put the mark beyond doubt.
	marks     []mark // Each column has its own, if they do not all share mark.
	notes     []advice.Note
}

// findLayout tells titles, the header and the data apart.
func findLayout(r records, o Options) (*layout, error) {
	rows, header := sample(r), o.Header
	width, usual := usualRecords(slices.DeleteFunc(slices.Clone(rows), isCommentRecord))
	if len(usual) == 0 {
		return nil, errNoRows
	}
	body := usual[len(usual)/2:]
	if len(usual) > 20 {
		body = usual[10:]
	}
	l := &layout{width: width, numeric: numericColumns(body, width), mark: decimalMark(usual)}
	for _, numeric := range l.numeric {
		if numeric {
			l.numerics++
		}
	}
	separator := separatorOf(r)
	l.markShown = l.mark != unknownMark || o.Decimal != ""
	if o.Decimal != "" {
		l.mark = map[string]mark{".": point, ",": comma}[o.Decimal]
	} else if l.mark == unknownMark && separator == ';' && slices.ContainsFunc(usual, hasComma) {
		l.mark = comma
	}
	l.marks = columnMarks(usual, l.mark)

	l.first = l.firstData(rows)
	at := l.findHeader(rows[:l.first], body, separator)
	if at >= 0 && (len(rows[at]) != width || l.isComment(rows[at])) && countsFromZero(rows[l.first]) && slices.ContainsFunc(body, hasFraction) {
		at = -1 // It was a title or a comment, above the header that pandas writes.
	}
	if fields := slices.IndexFunc(rows[:l.first], l.declaresFields); fields >= 0 && !o.Version1 {
		at, rows[fields] = fields, rows[fields][len(rows[fields])-width:]
	}
	if at < 0 {
		// Rows that are mostly missing values may come before the first full one, unless that is the header.
		titled := !o.Version1 && l.first > 0 && (header == nil || *header) && l.isNumericHeader(rows[l.first], rows[l.first+1:], false)
		for !titled && l.first > 0 && len(rows[l.first-1]) == width && !l.isComment(rows[l.first-1]) && l.count(rows[l.first-1], text) == 0 {
			l.first--
		}
		if header != nil && *header || header == nil && (l.isNumericHeader(rows[l.first], rows[l.first+1:], o.Version1) || !o.Version1 && l.quotesFirstRow(r, rows)) {
			at = l.first
			if header == nil && l.count(rows[at], number) > 0 {
				l.notes = append(l.notes, advice.Notef("Took the numbers on %s as column names.", r.place(at, 0)).Or(advice.Set("Keep them as data", "header", 0)))
			}
		}
	}
	top := l.first
	if at >= 0 {
		top, l.first = at, at
		if header == nil || *header {
			l.first++
			if err := l.name(rows[at], body, separator); err != nil {
				return nil, fmt.Errorf("%s %w", r.place(at, 0), err)
			}
			if l.first < len(rows)-1 && l.isUnits(rows[l.first]) {
				l.notes = append(l.notes, advice.Notef("Left out %s, which holds units and no numbers.", r.place(l.first, 0)))
				l.first++
			}
			if !o.Version1 {
				l.passLevels(rows)
			}
		}
	}
	if slices.ContainsFunc(rows[:top], func(row []string) bool { return !isCommentRecord(row) }) {
		l.notes = append(l.notes, advice.Notef("The table starts on %s; what is above it was left out.", r.place(top, 0)))
	}
	return l, nil
}

// passLevels passes over the rest of a header of several levels, under which pandas gives the name of its index a row.
func (l *layout) passLevels(rows [][]string) {
	isLevel := func(i int) bool { return i >= 0 && filled(rows[i]) == l.width && !l.isComment(rows[i]) }
	for l.first < len(rows)-1 && isLevel(l.first) && l.numerics > 2 && l.count(rows[l.first], number) == 0 && l.count(rows[l.first], missing) == 0 {
		l.first++
	}
	l.levels = isLevel(l.first-1) && isLevel(l.first-2)
	if l.levels && l.first < len(rows)-1 && l.width > 2 && filled(rows[l.first]) == 1 {
		l.first++
	}
}

func separatorOf(r records) byte {
	if d, ok := r.(*delimited); ok {
		return d.separator
	}
	return 0
}

func hasComma(row []string) bool {
	return slices.ContainsFunc(row, func(cell string) bool { return strings.Contains(cell, ",") && kindOf(cell) == number })
}

func numericColumns(rows [][]string, width int) []bool {
	numeric := make([]bool, width)
	for j := range numeric {
		balance := 0
		for _, row := range rows {
			switch kindOf(row[j]) {
			case number:
				balance += 3
			case text:
				balance -= 2
			}
		}
		numeric[j] = balance > 0
	}
	return numeric
}

// count is how many of a row's cells in the numeric columns are of a kind.
func (l *layout) count(row []string, k kind) int {
	n := 0
	for j, cell := range row[:min(len(row), len(l.numeric))] {
		if l.numeric[j] && kindOf(cell) == k {
			n++
		}
	}
	return n
}

// firstData finds where the numbers start. A title may hold some too, so
// until a row is all numbers, a row that is all names outranks what is above it.
func (l *layout) firstData(rows [][]string) int {
	all := func(row []string, k kind) bool {
		return len(row) == l.width && !l.isComment(row) && l.count(row, k) == l.numerics
	}
	from := slices.IndexFunc(rows, func(row []string) bool { return all(row, number) || all(row, text) })
	if from < 0 || all(rows[from], number) {
		from = 0
	}
	if first := slices.IndexFunc(rows[from:], l.isData); first >= 0 {
		return from + first
	}
	return 0
}

// isData reports whether a row looks like the bulk of the table.
func (l *layout) isData(row []string) bool {
	if l.isComment(row) {
		return false
	}
	if l.numerics == 0 {
		return len(row) == l.width
	}
	numbers, texts := l.count(row, number), l.count(row, text)
	if len(row) != l.width && texts > 0 {
		return false
	}
	// A ragged row of numbers is data too, so that it is refused and not passed over as a title.
	return numbers > 0 && numbers >= texts && 2*filled(row) > l.width
}

// isUnits reports whether a row has words or dashes where the numbers should be, and nothing else.
func (l *layout) isUnits(row []string) bool {
	units := 0
	for j, cell := range row {
		switch {
		case cell == "":
		case j < len(l.numeric) && l.numeric[j] && (cell == "-" || kindOf(cell) == text && !isDigit(cell[len(cell)-1])):
			units++
		default:
			return false
		}
	}
	return units > 0 && l.numerics > 1 && !l.isComment(row)
}

// isComment reports whether a row is a comment. A label may start with # too, so the rest of the row decides.
func (l *layout) isComment(row []string) bool {
	switch {
	case len(row) == 0 || row[0] == "":
		return false
	case row[0][0] != '#' && !isCommentRecord(row), noNumber(row[0]):
		return false
	case len(row) != l.width || l.numeric[0]:
		return true
	case l.numerics > 0:
		return l.count(row, number) == 0 || l.count(row, text) > 0 && isCommentRecord(row)
	}
	return isCommentRecord(row)
}

// findHeader picks the row of names among those above the data, or returns -1.
// That is the one with the most different names: titles and group names have fewer.
func (l *layout) findHeader(above, body [][]string, separator byte) int {
	best, most := -1, 0
	for i, row := range above {
		names := uncommented(row, separator)
		n, exact := filled(names), len(names) == l.width || filled(names) == l.width
		switch {
		case l.isComment(row) && (!exact || i < len(above)-1 || best >= 0):
			continue // Only a comment right above the data can be its header, as NumPy writes it.
		case l.lacksRowNames(names, body):
			names = append([]string{""}, names...)
		case !exact && (separator == blanks || separator == noSeparator || n < 2 || n < l.width-1):
			continue
		}
		texts, gaps := l.count(names, text), l.count(names, missing)
		if texts > 1 && !slices.Contains(names[slices.IndexFunc(names, isFilled):], "") {
			gaps = 0 // pandas leaves each level of its index unnamed.
		}
		if texts == 0 && len(names) == len(row) || 2*gaps > texts+l.count(names, number)+1 || n == 1 && l.width > 1 {
			continue
		}
		distinct := len(slices.Compact(slices.Sorted(slices.Values(append([]string{""}, names...))))) - 1
		distinct = max(1, distinct-l.count(names, number))
		if distinct > most || distinct == most && (i > best+1 || len(above[best]) != len(row)) {
			best, most = i, distinct
		}
	}
	return best
}

// declaresFields reports whether a comment lists the columns after a keyword, as PLUMED's "#! FIELDS time phi" does.
func (l *layout) declaresFields(row []string) bool {
	extra := len(row) - l.width
	return extra > 0 && extra <= 2 && strings.HasPrefix(row[0], "#") &&
		slices.Contains([]string{"fields", "columns"}, strings.ToLower(strings.Trim(row[extra-1], "#!:")))
}

// uncommented takes the comment mark off a header. In "#,x,y" it is a name instead.
func uncommented(row []string, separator byte) []string {
	switch {
	case len(row) == 0 || !strings.HasPrefix(row[0], "#") && !isCommentRecord(row):
		return row
	case strings.Trim(row[0], "#%/") != "":
		return append([]string{strings.TrimLeft(row[0], "#%/ ")}, row[1:]...)
	case separator == blanks:
		return row[1:]
	}
	return row
}

// lacksRowNames reports whether a header is R's, which has no name for the first column.
func (l *layout) lacksRowNames(names []string, body [][]string) bool {
	return len(names) == l.width-1 && len(names) > 0 && areRowNames(body) &&
		slices.ContainsFunc(body, func(row []string) bool { return filled(row) > filled(names) })
}

// areRowNames reports whether the rows start with texts or whole numbers that do not repeat.
func areRowNames(rows [][]string) bool {
	seen := map[string]bool{"": true}
	for _, row := range rows {
		if len(row) == 0 || seen[row[0]] || kindOf(row[0]) == number && !allDigits(row[0]) {
			return false
		}
		seen[row[0]] = true
	}
	return true
}

// name takes the columns' names from the header.
func (l *layout) name(header []string, body [][]string, separator byte) error {
	l.names = uncommented(header, separator)
	if l.lacksRowNames(l.names, body) {
		l.names = append([]string{""}, l.names...)
	}
	for _, row := range body {
		if filled(row) > len(l.names) {
			return fmt.Errorf("names %d columns, but the rows below it have %d; give each column a name", len(l.names), filled(row))
		}
	}
	l.width = max(l.width, filled(l.names))
	l.names = padded(l.names, l.width)
	for j, name := range l.names {
		l.names[j] = strings.Join(strings.Fields(name), " ")
	}
	return nil
}
