package dataset

import (
	"image"
	"math"
	"regexp"
	"slices"
	"sync"

	"github.com/unroll-app/unroll/compute/dataset/internal/grid"
	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

var nameFeatures = advice.Choose("Name the features", "columns")

// assignment is the roles of a table's columns.
type assignment struct {
	isFeature     []bool
	class, target int      // Each is -1 if there is none.
	empty         []string // These columns have no values.
	leftOut       []int    // These columns, which ascend, are not even labels.
	anyDiagonal   bool     // The features are similarities, whose diagonal may be infinite.
	notes         []Note
}

func (a *assignment) columns(features bool) []int {
	return pick.Where(len(a.isFeature), func(j int) bool { return a.isFeature[j] == features })
}

func (a *assignment) features() []int { return a.columns(true) }

func (a *assignment) setFeatures(columns []int) {
	clear(a.isFeature)
	for _, j := range columns {
		a.isFeature[j] = true
	}
}

func (a *assignment) note(format string, args ...any) {
	a.notes = append(a.notes, advice.Notef(format, args...))
}

// assign takes the roles that the options give, and guesses the rest.
func (t *Table) assign(o ReadOptions) (*assignment, error) {
	a := &assignment{isFeature: make([]bool, len(t.Names)), class: -1, target: -1, anyDiagonal: o.Affinities}
	find := t.finder(true)
	chosen, err := t.findListed(o.Columns, find)
	if err != nil {
		return nil, err
	}
	excluded, err := t.findListed(o.Ignore, find)
	if err != nil {
		return nil, err
	}
	if o.Label != "" {
		if a.class, err = find(o.Label); err != nil {
			return nil, err
		}
		excluded = append(excluded, a.class)
	}
	if o.Target != "" {
		if a.target, err = find(o.Target); err != nil {
			return nil, err
		}
		excluded = append(excluded, a.target)
	}

	a.setFeatures(chosen)
	if len(chosen) == 0 {
		for j := range t.columns {
			a.isFeature[j] = !slices.Contains(excluded, j) && t.guessFeature(j, o.IsSquare(), a)
		}
		if a.empty != nil {
			a.note("Left out what holds no values: %s.", grid.List(a.empty, 12))
		}
		if !o.IsSquare() && t.grid.Sparse == nil {
			t.dropGappy(a)
		}
		if !o.IsSquare() && !t.version1 && o.Image == (image.Point{}) {
			t.dropCounters(a)
		}
	}
	for _, j := range excluded {
		a.isFeature[j] = false
	}
	if features := a.features(); o.IsSquare() && len(features) > t.Len() {
		for _, j := range features {
			a.isFeature[j] = !t.isLabelByName(j) // Among distances, such a name counts only if a column is to spare.
		}
	}
	t.guessAnswers(a, excluded)
	return a, nil
}

// guessFeature reports whether a column is a measurement. One with a few typos still is, so that build refuses them.
func (t *Table) guessFeature(j int, distances bool, a *assignment) bool {
	tally := t.tally(j)
	if t.Names[j] == t.pairedBy || slices.Contains(t.grid.Annotations, t.columns[j]) {
		return false
	}
	if tally == (grid.Tally{}) {
		a.empty = append(a.empty, t.Names[j])
	}
	if tally.Numbers >= tally.Texts && tally.Numbers > 0 && tally.Texts <= max(1, (tally.Numbers+tally.Texts)/10) {
		if distances {
			return j > 0 || t.rowNames == 0
		}
		return !t.isLabelByName(j)
	}
	const mostExamined = 1000 // Each look at a cell splits its whole row.
	if tally.Texts > 0 && j < mostExamined && !t.isLabelByName(j) && (4*tally.Numbers >= tally.Texts || quantity().MatchString(t.Row(tally.FirstText)[j])) {
		a.note("Took %s as a label, because not all of it is plain numbers: %s.", grid.Quote(t.Names[j]), t.cell(tally.FirstText, j))
	}
	return false
}

// quantity matches a number with a unit, a bound or an accountant's sign.
var quantity = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[(<>~-]?\d[\d.,]*( ?[^\d\s]{1,6})?$`) })

// isLabelByName reports whether a column's header says that its numbers are no measurements.
func (t *Table) isLabelByName(j int) bool {
	if !t.namesMeasurements() || j >= len(t.columns) {
		return false
	}
	name := t.Names[j]
	if _, isTruth := numberAfter("true", name); isTruth || isAnswerName(name) {
		return true
	}
	if j >= t.rowNames && t.isCoordinate(j) && !t.version1 {
		return false // A row beside a column is a place in a grid.
	}
	isKey := func() bool { return (len(words(name)) <= 3 || t.version1) && t.distinct(j) } // A longer name may just end in "no".
	return (j < t.rowNames || isDateName(name) || isIDName(name, isKey)) && t.whole(j)
}

func (t *Table) whole(j int) bool {
	for i := range t.Len() {
		if v := t.value(i, j); v != math.Trunc(v) && !math.IsNaN(v) {
			return false
		}
	}
	return true
}

// sampledRows is how many rows tell whether a column's values repeat.
const sampledRows = 2000

func (t *Table) distinct(j int) bool {
	seen := map[float64]bool{}
	for i := range min(sampledRows, t.Len()) {
		if seen[t.value(i, j)] {
			return false
		}
		seen[t.value(i, j)] = true
	}
	return true
}

// guessAnswers picks the class and the target where the options did not, among the labels that they do not name.
func (t *Table) guessAnswers(a *assignment, named []int) {
	labels := slices.DeleteFunc(a.columns(false), func(j int) bool { return slices.Contains(named, j) })
	stored := len(t.columns) + slices.IndexFunc(t.grid.Labels, func(c grid.Column) bool { return c.Name == t.grid.Class })
	if hasLabelFile := len(t.attached) > len(t.grid.Labels); a.class < 0 && t.grid.Class != "" && !hasLabelFile && slices.Contains(labels, stored) {
		a.class = stored
	}
	if a.class < 0 {
		// Columns of a label file were given for the purpose, so they come before the file's own.
		own, _ := slices.BinarySearch(labels, len(t.columns)+len(t.grid.Labels))
		if t.version1 {
			own, _ = slices.BinarySearch(labels, len(t.columns))
		}
		candidates := slices.Concat(labels[own:], labels[:own])
		slices.SortStableFunc(candidates, func(i, j int) int { return classRank(t.Names[i]) - classRank(t.Names[j]) })
		if i := slices.IndexFunc(candidates, t.categories()); i >= 0 {
			a.class = candidates[i]
		}
	}
	for _, j := range labels {
		if a.target < 0 && j != a.class && t.numeric(j) && (t.Names[j] == "true1" || isAnswerName(t.Names[j]) && t.varies(j)) {
			a.target = j
		}
	}
}

func (t *Table) numeric(j int) bool {
	if j >= len(t.columns) {
		return t.attached[j-len(t.columns)].Numbers != nil
	}
	return t.tally(j).Texts == 0 && t.tally(j).Numbers > 0
}

func (t *Table) varies(j int) bool {
	for i := range t.Len() {
		if t.value(i, j) != t.value(0, j) {
			return true
		}
	}
	return false
}

// categories returns a test of whether a column sorts most rows into a few groups.
func (t *Table) categories() func(j int) bool {
	rows := sync.OnceValue(func() (rows [][]string) { // They are spelled whole, so a wide table gives fewer.
		for _, i := range pick.Sample(t.Len(), max(20, min(sampledRows, 200_000/len(t.Names)))) {
			rows = append(rows, t.Row(i))
		}
		return rows
	})
	return func(j int) bool {
		named := classRank(t.Names[j]) < classRank("")
		if t.numeric(j) && (!named || !t.whole(j)) {
			return false
		}
		var cells []string
		if j >= len(t.columns) && !t.version1 {
			for _, i := range pick.Sample(t.Len(), sampledRows) {
				cells = append(cells, t.attached[j-len(t.columns)].Cell(i))
			}
		} else {
			for _, row := range rows() {
				cells = append(cells, row[j])
			}
		}
		groups, known := map[string]bool{}, 0
		for _, cell := range cells {
			if !grid.Missing(cell) {
				groups[cell] = true
				known++
			}
		}
		if isAnswerName(t.Names[j]) && (classRank(t.Names[j]) < classRank("target") || !t.numeric(j)) {
			return len(groups) > 1
		}
		return len(groups) > 1 && len(groups) <= min(30, (known+1)/2) && 2*known > len(cells)
	}
}
