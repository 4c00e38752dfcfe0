package grid

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// kind is what a cell holds.
type kind int

const (
	number kind = iota
	missing
	text
	ambiguous // Such is 1,234 in a file that does not show what its commas mean.
)

// mark is a file's decimal mark. It settles only numbers such as 1,234 and 1.234, which can be read both ways.
type mark int

const (
	unknownMark mark = iota
	point
	comma
)

// Missing reports whether a cell says that there is no value.
func Missing(cell string) bool {
	switch cell {
	case "", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "NaT", "#N/A", "#NA",
		"#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!":
		return true
	}
	return false
}

// noNumber is Missing, and also the words that mean it only among numbers.
func noNumber(cell string) bool {
	if len(cell) > len("missing") {
		return false
	}
	switch strings.ToLower(cell) {
	case "na", "n/a", "n.a.", "#n/a", "nan", "-nan", "null", "none", "missing", "-", "--", "–", "—", "?", ".", `\n`:
		return true
	}
	return Missing(cell)
}

func kindOf(cell string) kind {
	_, k := point.parse(cell)
	return k
}

// parse reads a cell. The value is NaN unless it is a number.
func (m mark) parse(cell string) (float64, kind) {
	if v, length := scanDecimal(cell, m.symbol()); length > 0 && length == len(cell) {
		return v, number
	}
	if noNumber(cell) {
		return nan, missing
	}
	if cell[0] >= 'A' && cell[0] < utf8.RuneSelf {
		if strings.EqualFold(cell, "inf") || strings.EqualFold(cell, "infinity") {
			return math.Inf(1), number
		}
		return nan, text
	}
	// Go would read the name 1_2 as 12.
	if m != comma && isDigit(cell[len(cell)-1]) && !strings.Contains(cell, "_") {
		if v, err := strconv.ParseFloat(cell, 64); err == nil {
			return v, number
		}
	}
	cell = undecorate(cell)
	own, ambivalent := markOf(cell)
	if ambivalent {
		if m == unknownMark && own == comma {
			return nan, ambiguous
		}
		own = max(m, point)
	}
	plain, ok := ungroup(cell, own)
	v, err := strconv.ParseFloat(plain, 64)
	if !ok || math.IsNaN(v) || err != nil && !errors.Is(err, strconv.ErrRange) {
		return nan, text
	}
	return v, number
}

// symbol is the byte that stands for the mark.
func (m mark) symbol() byte {
	if m == comma {
		return ','
	}
	return '.'
}

// respell keeps a cell such as 007, which any program reads as its value v, and rewrites one such as 1,5.
func respell(cell string, v float64) string {
	if own, length := scanDecimal(cell, '.'); math.IsNaN(v) || own == v && length == len(cell) {
		return cell
	}
	if own, err := strconv.ParseFloat(cell, 64); err == nil && own == v {
		return cell
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}

// undecorate reduces a number as people type it to ASCII, without a currency or per cent sign.
func undecorate(cell string) string {
	cell = strings.TrimSpace(strings.Map(func(r rune) rune {
		switch r {
		case '−', '–':
			return '-'
		case '’':
			return '\''
		case '$', '€', '£', '¥', '%':
			return -1
		}
		return r
	}, norm.NFKC.String(cell)))
	if strings.Contains(cell, ".") { // Without a point, only its column tells (1) or (1,2) from a label.
		return signed(cell)
	}
	return cell
}

// signed rewrites an accountant's (1.5) or 1.5- as -1.5.
func signed(cell string) string {
	if strings.HasPrefix(cell, "(") && strings.HasSuffix(cell, ")") {
		return "-" + cell[1:len(cell)-1]
	} else if digits, found := strings.CutSuffix(cell, "-"); found {
		return "-" + digits
	}
	return cell
}

// markOf finds the decimal mark that a number shows, if any. It is ambivalent
// if its only punctuation could as well separate thousands.
func markOf(cell string) (m mark, ambivalent bool) {
	last := strings.LastIndexAny(cell, ".,")
	if last < 0 {
		return unknownMark, false
	}
	m, other := point, comma
	if cell[last] == ',' {
		m, other = comma, point
	}
	before := strings.TrimLeft(cell[:last], "+-")
	if strings.IndexByte(before, cell[last]) >= 0 {
		return other, false // A decimal mark comes only once.
	}
	return m, len(before) <= 3 && allDigits(before) && before[0] != '0' && len(cell)-last == 4 && allDigits(cell[last+1:])
}

// ungroup rewrites a number with a point as its mark and nothing between its
// thousands. It fails if the digits are not grouped in threes.
func ungroup(cell string, m mark) (plain string, ok bool) {
	decimal, grouping := ".", ",' "
	if m == comma {
		decimal, grouping = ",", ".' "
	}
	whole, fraction, hasFraction := strings.Cut(cell, decimal)
	if first := strings.IndexAny(whole, grouping); first >= 0 {
		groups := strings.Split(whole, whole[first:first+1])
		if lead := strings.TrimLeft(groups[0], "+-"); len(lead) > 3 || !allDigits(lead) {
			return "", false
		}
		for _, group := range groups[1:] {
			if len(group) != 3 || !allDigits(group) {
				return "", false
			}
		}
		whole = strings.Join(groups, "")
	}
	if hasFraction {
		whole += "." + strings.Replace(fraction, "D", "e", 1) // Fortran writes its exponents with a D.
	}
	return whole, !strings.Contains(whole, "_")
}

func allDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// decimalMark is the mark that most of the numbers show.
func decimalMark(rows [][]string) mark {
	var votes [comma + 1]int
	for _, row := range rows {
		for _, cell := range row {
			if m, ambivalent := markOf(cell); m != unknownMark && !ambivalent && kindOf(cell) == number {
				votes[m]++
			}
		}
	}
	switch {
	case votes[comma] > votes[point]:
		return comma
	case votes[point] > 0:
		return point
	}
	return unknownMark
}

// columnMarks gives each column the mark that its own numbers show, or else the file's.
// It is nil if no column differs from the file.
func columnMarks(rows [][]string, file mark) (marks []mark) {
	column := make([][]string, len(rows))
	for j := range rows[0] {
		for i, row := range rows {
			column[i] = row[j : j+1]
		}
		if own := decimalMark(column); own != unknownMark && own != file {
			if marks == nil {
				marks = slices.Repeat([]mark{file}, len(rows[0]))
			}
			marks[j] = own
		}
	}
	return marks
}
