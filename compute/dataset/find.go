package dataset

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/unroll-app/unroll/compute/dataset/internal/grid"
)

// finder returns a function that looks up a column: by its name, by its name
// in any letter case, and last, if numbers are allowed, by its number.
func (t *Table) finder(numbers bool) func(name string) (int, error) {
	loosely := func(name string) string { return strings.ToLower(norm.NFKC.String(strings.TrimSpace(name))) }
	var exact, loose map[string]int
	return func(name string) (int, error) {
		if exact == nil {
			exact, loose = map[string]int{}, map[string]int{}
			for j, own := range slices.Backward(t.Names) {
				exact[own], loose[loosely(own)] = j, j
			}
		}
		if j, ok := exact[name]; ok {
			return j, nil
		}
		if j, ok := loose[loosely(name)]; ok {
			return j, nil
		}
		if n, err := strconv.Atoi(name); numbers && err == nil && n >= 1 && n <= len(t.Names) {
			return n - 1, nil
		}
		return 0, fmt.Errorf("there is no column %s; the columns are %s", grid.Quote(name), list(t.Names, 30))
	}
}

func (t *Table) findNamed(names []string) ([]int, error) { return findAll(names, t.finder(false)) }

func findAll(names []string, find func(string) (int, error)) ([]int, error) {
	columns := make([]int, len(names))
	for i, name := range names {
		var err error
		if columns[i], err = find(name); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

// list joins names for a message, and shortens more than most of them.
func list(names []string, most int) string {
	shown := slices.Clone(names)
	if len(names) > most {
		shown = append(shown[:3], "…", names[len(names)-1])
	}
	for i, name := range shown {
		if quoted := grid.Quote(name); quoted != `"`+name+`"` || strings.Contains(name, ",") {
			shown[i] = quoted
		}
	}
	return strings.Join(shown, ", ")
}

// count is "1 row" or "2 rows".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
