package cli

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/unroll-app/unroll/compute/dataset"
)

// rowList is a flag's value of the form 1-5,8. It holds ascending rows that count from 0.
type rowList []int

func (*rowList) Type() string   { return "LIST" }
func (*rowList) String() string { return "" }

func (l *rowList) Set(text string) error {
	var ranges [][2]int
	for part := range strings.SplitSeq(text, ",") {
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		first, errFirst := strconv.Atoi(from)
		last, errLast := strconv.Atoi(to)
		if errFirst != nil || errLast != nil || first < 1 || last < first || last > dataset.MaxRows {
			return errors.New("give rows and ranges of rows, counted from 1, as in 1-500,812")
		}
		ranges = append(ranges, [2]int{first - 1, last})
	}
	slices.SortFunc(ranges, func(a, b [2]int) int { return cmp.Compare(a[0], b[0]) })
	*l = nil
	next := 0
	for _, r := range ranges {
		for next = max(next, r[0]); next < r[1]; next++ {
			*l = append(*l, next)
		}
	}
	return nil
}
