package grid

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
)

// isNumericHeader reports whether a row that could be data holds names instead:
// pandas' 0, 1, 2…, years or wavelengths. A table with no numbers has a header too.
func (l *layout) isNumericHeader(row []string, below [][]string, version1 bool) bool {
	below = slices.DeleteFunc(slices.Clone(below), func(r []string) bool { return len(r) != l.width || l.isComment(r) })
	if l.numerics == 0 {
		return l.width > 1
	}
	if len(below) == 0 || len(row) != l.width {
		return l.lacksRowNames(row, below) && evenlySpaced(l.numbers(row)) && !hasFraction(row) && slices.ContainsFunc(below, hasFraction)
	}
	unlikeTheRest := func(is func([]float64) bool) bool {
		return is(l.numbers(row)) && !slices.ContainsFunc(below, func(r []string) bool { return is(l.numbers(r)) })
	}
	values := l.numbers(row)
	switch {
	case row[0] == "" && (len(values) > 1 || countsFromZero(row[1:])) && !slices.Contains(row[1:filled(row)], "") && areRowNames(below) && (!l.numeric[0] || countsUp(below)):
		return true
	case hasRoleName(row) && !slices.ContainsFunc(below, hasRoleName):
		return true
	case !version1 && l.standsApart(row, below):
		return true
	case countsFromZero(row):
		// Small whole numbers can count by chance.
		return slices.ContainsFunc(below, hasFraction) || len(values) > 2 && !evenlySpaced(l.numbers(below[0]))
	case len(values) >= 8 && unlikeTheRest(ascending):
		return true
	}
	// A short run such as 1, 2, 3 needs more evidence: it is the only row of whole numbers among many.
	alone := len(below) >= 10 && !hasFraction(row) && !slices.ContainsFunc(below, func(r []string) bool { return !hasFraction(r) })
	return (len(values) >= 6 || len(values) >= 3 && (values[0] >= 100 || alone)) && unlikeTheRest(evenlySpaced)
}

// quotesFirstRow reports whether the first row has all its numbers in quotes and the next has none, as R writes a header.
func (l *layout) quotesFirstRow(r records, rows [][]string) bool {
	d, isText := r.(*delimited)
	return isText && l.first+1 < len(rows) && l.isData(rows[l.first+1]) && d.quotes(l.first) == 2*l.width && d.quotes(l.first+1) <= 2*(l.width-l.numerics)
}

// standsApart reports whether a row of numbers, such as doses or wavenumbers, is unlike the rows below it in
// two ways. Any one of them could be chance, an outlier, or the round values that a simulation starts from.
func (l *layout) standsApart(row []string, below [][]string) bool {
	const fewestBelow = 5
	values := l.numbers(row)
	if len(below) < fewestBelow || len(values) < max(2, l.numerics) || slices.Min(values) == slices.Max(values) {
		return false
	}
	var alsoOrdered, alsoTerse int
	for _, other := range below {
		if v := l.numbers(other); direction(v) == direction(values) {
			alsoOrdered++
		}
		if l.count(other, missing) == 0 && l.decimals(other) <= 2*l.decimals(row) {
			alsoTerse++
		}
	}
	ordered := len(values) >= 4 && direction(values) != 0 && 4*alsoOrdered < len(below)
	terse := alsoTerse == 0
	if ordered && terse || ordered && alsoOrdered == 0 && len(slices.Compact(values)) >= 8 {
		return true
	}
	return (ordered || terse) && (l.titlesLabels(row, below) || len(values) > 2 && l.isOutOfRange(row, below))
}

// direction is 1 for values that never fall, -1 for those that never rise, and otherwise 0.
// Values may repeat, as the doses of replicates do, but at least three must differ.
func direction(values []float64) int {
	switch {
	case len(slices.Compact(slices.Clone(values))) < max(3, len(values)/4):
		return 0
	case slices.IsSorted(values):
		return 1
	case slices.IsSortedFunc(values, func(a, b float64) int { return cmp.Compare(b, a) }):
		return -1
	}
	return 0
}

// decimals counts the digits after the decimal marks in a row's numbers.
func (l *layout) decimals(row []string) (n int) {
	for j, cell := range row {
		if at := strings.IndexByte(cell, l.mark.symbol()); at >= 0 && l.numeric[j] {
			n += len(cell) - at - 1
		}
	}
	return n
}

// titlesLabels reports whether a row has a word above labels that it is unlike: they all hold digits, or they all repeat.
func (l *layout) titlesLabels(row []string, below [][]string) bool {
	hasDigit := func(cell string) bool { return strings.ContainsAny(cell, "0123456789") }
	for j, title := range row {
		if l.numeric[j] || hasDigit(title) {
			continue
		}
		uses, numbered := map[string]int{}, 0
		for _, other := range below {
			if uses[other[j]]++; hasDigit(other[j]) {
				numbered++
			}
		}
		if uses[title] == 0 && (numbered == len(below) || 4*len(uses) <= len(below)) {
			return true
		}
	}
	return false
}

// isOutOfRange reports whether most of a row's numbers lie far outside those below them.
func (l *layout) isOutOfRange(row []string, below [][]string) bool {
	outside := 0
	for j, cell := range row {
		lo, hi := math.Inf(1), math.Inf(-1)
		for _, other := range below {
			if v, k := max(l.mark, point).parse(other[j]); k == number {
				lo, hi = min(lo, v), max(hi, v)
			}
		}
		if v, _ := max(l.mark, point).parse(cell); hi > lo && (v < lo-(hi-lo) || v > hi+(hi-lo)) {
			outside++
		}
	}
	return 2*outside > l.numerics
}

// numbers lists the numbers in a row.
func (l *layout) numbers(row []string) []float64 {
	var values []float64
	for _, cell := range row {
		if v, k := max(l.mark, point).parse(cell); k == number {
			values = append(values, v)
		}
	}
	return values
}

func hasRoleName(row []string) bool {
	return slices.ContainsFunc(row, func(cell string) bool {
		return slices.Contains([]string{"id", "index", "name", "label", "class", "target", "sample"}, strings.ToLower(cell))
	})
}

// countsFromZero reports whether the numbers in a row are spelled 0, 1, 2…, and make up most of it.
func countsFromZero(row []string) bool {
	next := 0
	for _, cell := range row {
		if kindOf(cell) == number {
			if cell != strconv.Itoa(next) {
				return false
			}
			next++
		}
	}
	return 2*next > filled(row) && (next > 1 || len(row) == 1)
}

// countsUp reports whether the rows start with ascending numbers.
func countsUp(rows [][]string) bool {
	values := make([]float64, len(rows))
	for i, row := range rows {
		values[i], _ = point.parse(row[0])
	}
	return ascending(values)
}

func hasFraction(row []string) bool {
	return slices.ContainsFunc(row, func(cell string) bool { return strings.ContainsAny(cell, ".,") && kindOf(cell) == number })
}

func ascending(values []float64) bool {
	for i := 1; i < len(values); i++ {
		if !(values[i] > values[i-1]) {
			return false
		}
	}
	return len(values) > 1
}

func evenlySpaced(values []float64) bool {
	for i := 2; i < len(values); i++ {
		if step := values[1] - values[0]; math.Abs(values[i]-values[i-1]-step) > 1e-6*step {
			return false
		}
	}
	return ascending(values)
}
