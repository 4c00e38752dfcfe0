package grid

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// isNumericHeader reports whether a row that could be data holds names instead:
// pandas' 0, 1, 2…, years or wavelengths. A table with no numbers has a header too.
func (l *layout) isNumericHeader(row []string, below [][]string) bool {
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
