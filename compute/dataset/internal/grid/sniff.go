package grid

import (
	"context"
	"slices"
	"strings"
)

// noSeparator leaves each line whole.
const noSeparator = '\n'

// sniff picks the separator that makes the most regular table of numbers out of the start of text.
func sniff(text string, o Options) byte {
	candidates := []byte{'\t', ';', '|', ',', blanks} // Those that cells often contain come last.
	if o.LabelRows > 0 {
		candidates = candidates[:len(candidates)-1] // A label may hold spaces.
	}
	best, bestRank := byte(noSeparator), []float64{0}
	for _, separator := range candidates {
		d := delimited{text: text, separator: separator}
		if d.index(context.Background(), sampleSize, false) != nil {
			return separator // It has too many columns, which the caller will find and report.
		}
		if rank := rate(sample(&d), separator); slices.Compare(rank, bestRank) > 0 {
			best, bestRank = separator, rank
		}
	}
	return best
}

// rate ranks a way of splitting: first by whether its usual record is all, partly or not
// at all numbers, then by the share of records that are usual. It is nil if no table results.
func rate(rows [][]string, separator byte) []float64 {
	rows = slices.DeleteFunc(rows, isCommentRecord)
	width, usual := usualRecords(rows)
	if width < 2 || width == 2 && separator == ',' && areDecimals(usual) {
		return nil
	}
	numbers, texts := 0, 0
	for _, row := range usual[len(usual)/2:] {
		n, t := countKinds(row)
		numbers, texts = numbers+n, texts+t
	}
	tier := 1.0
	switch {
	case numbers > 0 && texts == 0:
		tier = 3
	case numbers > 0 && separator == ',' && slices.ContainsFunc(usual[len(usual)-1], isSplitDecimal):
		tier = 1.5
	case numbers > 0:
		tier = 2
	case separator == blanks:
		return nil
	}
	share := float64(len(usual)) / float64(len(rows))
	if separator == blanks && tier == 2 {
		// Words and numbers also make up plain sentences, and the cells of other tables.
		if share <= 0.5 || len(usual) < 2 {
			return nil
		}
		share -= 1.5 / float64(len(rows))
	}
	return []float64{tier, share}
}

// areDecimals reports whether pairs of cells are one column with decimal commas, which 3,05 or -0,5 gives away.
func areDecimals(pairs [][]string) bool {
	given := false
	for _, pair := range pairs {
		if !allDigits(strings.TrimPrefix(pair[0], "-")) || !isFraction(pair[1]) {
			return false
		}
		given = given || pair[0] == "-0" || len(pair[1]) > 1 && pair[1][0] == '0'
	}
	return given
}

// isFraction reports whether a cell could follow a decimal mark.
func isFraction(cell string) bool {
	digits, _, _ := strings.Cut(strings.ToLower(cell), "e")
	return allDigits(digits)
}

// isSplitDecimal reports whether a cell could be the decimals of one number and the start of the next, as 5 2 is in 1,5 2,5.
func isSplitDecimal(cell string) bool {
	parts := strings.Fields(cell)
	return len(parts) == 2 && allDigits(parts[0]) && allDigits(strings.TrimPrefix(parts[1], "-"))
}

// isCommentLine reports whether a line is beyond doubt a comment, a code fence or Excel's hint of the separator.
func isCommentLine(line string) bool {
	line = strings.TrimLeft(line, " \t")
	for _, mark := range []string{"# ", "##", "% ", "%%", "//", "```", "sep="} {
		if strings.HasPrefix(line, mark) {
			return true
		}
	}
	return false
}

// isCommentRecord is isCommentLine for a line that is already split. A lone # may
// also name a column; then the record is taken up again as the header.
func isCommentRecord(row []string) bool {
	return len(row) > 0 && row[0] != "" && !isDigit(row[0][0]) && (row[0] == "#" || row[0] == "%" || isCommentLine(row[0]))
}

// sampleSize is how many records decide a table's layout.
const sampleSize = 500

// sample splits the first records: fewer, if they are very wide.
func sample(r records) [][]string {
	var rows [][]string
	for cells := 0; len(rows) < min(sampleSize, r.len()) && (cells < 50_000 || len(rows) < 6); {
		rows = append(rows, r.fields(nil, len(rows)))
		cells += len(rows[len(rows)-1])
	}
	return rows
}

// usualRecords finds the number of fields that most of the data has, and the records that have it.
func usualRecords(rows [][]string) (width int, usual [][]string) {
	weights := map[int]int{0: 0}
	for _, row := range rows {
		numbers, _ := countKinds(row)
		weights[len(row)] += 1 + 4*min(numbers, 2)
		if len(row) > 0 && weights[len(row)] > weights[width] {
			width = len(row)
		}
	}
	for _, row := range rows {
		if len(row) == width {
			usual = append(usual, row)
		}
	}
	return width, usual
}

func countKinds(row []string) (numbers, texts int) {
	for _, cell := range row {
		switch kindOf(cell) {
		case number:
			numbers++
		case text:
			texts++
		}
	}
	return numbers, texts
}

func isFilled(cell string) bool { return cell != "" }

// filled is the length of row without its trailing empty cells.
func filled(row []string) int {
	n := len(row)
	for n > 0 && row[n-1] == "" {
		n--
	}
	return n
}
