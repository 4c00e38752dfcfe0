package dataset

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/unroll-app/unroll/compute/dataset/internal/grid"
	"github.com/unroll-app/unroll/compute/internal/advice"
)

// index returns a function that looks up a column by its name, or else by its name in any letter case.
func (t *Table) index() func(name string) (int, bool) {
	var exact, loose map[string]int
	return func(name string) (int, bool) {
		if exact == nil {
			exact, loose = map[string]int{}, map[string]int{}
			for j, own := range slices.Backward(t.Names) {
				exact[own], loose[loosely(own)] = j, j
			}
		}
		j, found := exact[name]
		if !found {
			j, found = loose[loosely(name)]
		}
		return j, found
	}
}

// finder returns a function that looks up a column by its name, and last, if numbers are allowed, by its number.
func (t *Table) finder(numbers bool) func(name string) (int, error) {
	find := t.index()
	return func(name string) (int, error) {
		if j, found := find(name); found {
			return j, nil
		}
		if n, err := strconv.Atoi(name); numbers && err == nil && n >= 1 && n <= len(t.Names) {
			return n - 1, nil
		}
		return 0, advice.BadOption.Errorf("there is no column %s; the columns are %s", grid.Quote(name), grid.List(t.Names, 30))
	}
}

func loosely(name string) string { return strings.ToLower(norm.NFKC.String(strings.TrimSpace(name))) }

// findNamed returns the columns of some names, and the names that have none.
func (t *Table) findNamed(names []string) (columns []int, missing []string) {
	find := t.index()
	for _, name := range names {
		if j, found := find(name); found {
			columns = append(columns, j)
		} else {
			missing = append(missing, name)
		}
	}
	return columns, missing
}

// findListed looks up a list of columns, in which a range such as 3-40 stands for all that it spans.
func (t *Table) findListed(list []string, find func(string) (int, error)) ([]int, error) {
	var columns []int
	for _, item := range list {
		j, err := find(item)
		if err == nil {
			columns = append(columns, j)
			continue
		}
		from, to, _ := strings.Cut(item, "-")
		first, _ := strconv.Atoi(from) // What is no number gives 0, which is out of range.
		last, _ := strconv.Atoi(to)
		if first < 1 || last < first || last > len(t.Names) {
			return nil, err
		}
		for j := first - 1; j < last; j++ {
			columns = append(columns, j)
		}
	}
	return columns, nil
}

// spellList is the inverse of findListed, for ascending columns. Only a long run becomes a range.
func (t *Table) spellList(columns []int) []string {
	const longestNamed = 50
	var list []string
	for len(columns) > 0 {
		n := 1
		for n < len(columns) && columns[n] == columns[0]+n {
			n++
		}
		if span := fmt.Sprintf("%d-%d", columns[0]+1, columns[0]+n); n > longestNamed && !slices.Contains(t.Names, span) {
			list = append(list, span)
		} else {
			list = append(list, t.Names[columns[0]:columns[0]+n]...)
		}
		columns = columns[n:]
	}
	return list
}
