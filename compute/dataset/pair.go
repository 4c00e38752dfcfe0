package dataset

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/dataset/internal/grid"
	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

var pairByPosition = advice.Set("Pair the rows by position", "pair-by-name", 0)

// Pair returns an embedding with one row for each of d's, in d's order, if both name their rows.
// Rows that it lacks are NaN, and its Notes say which. If no names pair them, or if byName
// is false, it returns the embedding as it is. If byName is true, that is an error.
func (d *Dataset) Pair(embedding *Dataset, byName *bool) (*Dataset, error) {
	p, err := pairRows(d.Labels, embedding.Labels, byName)
	if err != nil {
		return nil, readFailure(embedding.Name, err)
	}
	paired := *embedding
	if paired.Notes = nil; p == nil {
		return &paired, nil
	}
	paired = Dataset{Name: embedding.Name, Features: embedding.Features, Notes: p.notes(d.Name, embedding.Name)}
	paired.X = mat.NewDense(d.Len(), len(paired.Features), slices.Repeat([]float64{math.NaN()}, d.Len()*len(paired.Features)))
	for i, row := range p.rows {
		if row >= 0 {
			paired.X.SetRow(i, embedding.X.RawRowView(row))
		}
	}
	return &paired, nil
}

// pairing matches the rows of the data with those of a second file, by a column of names in each.
type pairing struct {
	ours, theirs Column
	rows         []int // Each of the data's rows has one of the second file's, or -1.
	matched      int
}

// pairRows finds the two columns whose names match best. It returns nil if the rows go by position.
func pairRows(ours, theirs []Column, byName *bool) (*pairing, error) {
	if byName != nil && !*byName {
		return nil, nil
	}
	var best, unmatched, reordered, shuffled *pairing
	for _, their := range theirs {
		namesRows := their.namesRows()
		for _, our := range ours {
			alike := loosely(our.Name) == loosely(their.Name)
			if !namesRows && alike && isReordering(our, their) {
				reordered = &pairing{ours: our}
			}
			if !namesRows {
				continue
			}
			isShuffled := our.isIndex() && their.isIndex() && isReordering(our, their)
			// An index that is out of order was carried over from the data. One in order may have been made afresh.
			isCarried := isShuffled && our.hasIndexName() && their.hasIndexName() && !their.isFreshIndex()
			if pairs := canPair(our, their, alike, byName != nil) || isCarried || isShuffled && byName != nil; !pairs {
				if isShuffled {
					shuffled = &pairing{ours: our, theirs: their}
				}
				continue
			}
			p := match(our, their)
			switch {
			case p.matched == 0 && shouldMatch(our, their, alike):
				unmatched = p
			case p.matched == 0, !alike && 2*p.matched <= min(our.len(), their.len()):
			case best == nil || p.beats(best):
				best = p
			}
		}
	}
	switch {
	case best == nil && unmatched != nil:
		return nil, advice.BadData.Errorf("both files name their rows, but no name is in both: the data's %s starts with %s, and this with %s",
			grid.Quote(unmatched.ours.Name), grid.Quote(unmatched.ours.Cell(0)), grid.Quote(unmatched.theirs.Cell(0))).
			Try(advice.Remedy{Label: "Spell the names alike"}, pairByPosition)
	case best == nil && reordered != nil:
		return nil, advice.BadData.Errorf("both files have the same values in %s, but in another order, and they repeat too often to pair the rows", grid.Quote(reordered.ours.Name)).
			Try(advice.Remedy{Label: "Give each row a name of its own in both files"}, pairByPosition)
	case best == nil && shuffled != nil:
		return nil, advice.BadData.Errorf("its %s has the same numbers as the data's %s, but in another order, so they may name the rows or only count them",
			grid.Quote(shuffled.theirs.Name), grid.Quote(shuffled.ours.Name)).
			Try(advice.Set("Pair the rows by those numbers", "pair-by-name", 1), pairByPosition)
	case best == nil && byName != nil:
		return nil, advice.BadData.Errorf("none of its columns holds the names of the data's rows").Try(pairByPosition)
	}
	return best, nil
}

// canPair reports whether equal values in two columns would mean the same sample.
// Any new table gets a fresh index, so that counts only if the user asked for names.
func canPair(our, their Column, alike, asked bool) bool {
	switch {
	case our.Numbers == nil || their.Numbers == nil:
		return alike || our.Numbers == nil && their.Numbers == nil && our.namesRows()
	case our.len() == their.len() && their.isFreshIndex():
		return asked && alike
	case alike:
		return our.namesRows() || isIDName(our.Name, func() bool { return true })
	}
	// Any two counters share their numbers, so both must be called identifiers.
	isID := func(c Column) bool { return isIDName(c.Name, c.namesRows) && !c.isFreshIndex() }
	return isID(our) && isID(their) && our.namesRows()
}

// shouldMatch reports whether two columns surely name the rows, so that a lack of common names is a fault.
func shouldMatch(our, their Column, alike bool) bool {
	if alike && their.Name != unnamedIndex {
		return true
	}
	isKey := func(c Column, also string) bool {
		w := words(c.Name)
		return c.Numbers == nil && len(w) > 0 && among(w[len(w)-1], unnamedIndex+" rownames id index barcode cell sample"+also)
	}
	return isKey(our, " name") && isKey(their, "") // Among labels, a name may be one to show.
}

// isReordering reports whether two columns hold the same values, but not row by row.
func isReordering(a, b Column) bool {
	x, y := a.keys(), b.keys()
	if slices.Equal(x, y) {
		return false
	}
	slices.Sort(x)
	slices.Sort(y)
	return slices.Equal(x, y)
}

// isFreshIndex reports whether a column is the 0, 1, 2… or 1, 2, 3… that pandas and R give any new table.
func (c Column) isFreshIndex() bool {
	for i, v := range c.Numbers {
		if v != c.Numbers[0]+float64(i) {
			return false
		}
	}
	return c.Numbers[0] <= 1 && c.hasIndexName()
}

// hasIndexName reports whether a column is called what pandas or R call an index that has no name of its own.
func (c Column) hasIndexName() bool {
	return among(strings.Join(words(c.Name), ""), unnamedIndex+" rownames unnamed0 index x 1")
}

// isIndex reports whether a column holds numbers under the name of an index or an identifier.
func (c Column) isIndex() bool {
	return c.Numbers != nil && (c.hasIndexName() || isIDName(c.Name, c.namesRows))
}

// beats prefers text to numbers, which can match by chance, and then more matches.
func (p *pairing) beats(other *pairing) bool {
	if isText := p.theirs.Numbers == nil; isText != (other.theirs.Numbers == nil) {
		return isText
	}
	return p.matched > other.matched
}

// namesRows reports whether a column holds text or whole numbers, nearly all different, in over half of its rows.
func (c Column) namesRows() bool {
	seen := map[string]bool{}
	rows, named := min(c.len(), sampledRows), 0
	for i := range rows {
		if c.Numbers != nil && c.Numbers[i] != math.Trunc(c.Numbers[i]) && !math.IsNaN(c.Numbers[i]) {
			return false
		}
		if name := c.key(i); name != "" {
			seen[name] = true
			named++
		}
	}
	return 10*len(seen) >= 9*named && 2*named > rows
}

func (c Column) keys() []string {
	keys := make([]string, c.len())
	for i := range keys {
		keys[i] = c.key(i)
	}
	return keys
}

// key is a row's name as it is compared: 7 for 7.0, and without the apostrophe that appendText puts before a formula.
// It is empty if the name is missing.
func (c Column) key(row int) string {
	if c.Numbers != nil && math.Abs(c.Numbers[row]) < 1<<53 {
		return strconv.FormatFloat(c.Numbers[row], 'f', -1, 64)
	}
	name := c.Cell(row)
	if grid.Missing(name) {
		return ""
	}
	if rest := strings.TrimLeft(name, "'"); looksLikeFormula(rest) {
		name = rest
	}
	return norm.NFC.String(strings.TrimSpace(name))
}

// match pairs equal names. Rows that share a name pair off in order, and the last serves any that are left.
// Rows with no name pair only if all the others are in the same order.
func match(ours, theirs Column) *pairing {
	p := &pairing{ours: ours, theirs: theirs, rows: make([]int, ours.len())}
	if ours.Text != nil && theirs.Text != nil && (ours.Numbers == nil || theirs.Numbers == nil) {
		ours.Numbers, theirs.Numbers = nil, nil // 007 must meet the 007 among other names.
	}
	ourNames, theirNames := ours.keys(), theirs.keys()
	rowsOf := make(map[string][]int, len(theirNames))
	for i, name := range theirNames {
		rowsOf[name] = append(rowsOf[name], i)
	}
	if !slices.Equal(ourNames, theirNames) {
		delete(rowsOf, "")
	}
	for i, name := range ourNames {
		rows := rowsOf[name]
		if p.rows[i] = -1; rows == nil {
			continue
		}
		p.rows[i] = rows[0]
		p.matched++
		if len(rows) > 1 {
			rowsOf[name] = rows[1:]
		}
	}
	return p
}

// arrange puts a column of the second file in the data's order.
func (p *pairing) arrange(c Column) Column {
	return Column{c.Name, gather(c.Numbers, p.rows, math.NaN()), gather(c.Text, p.rows, "")}
}

func gather[T any](values []T, rows []int, absent T) []T {
	if values == nil {
		return nil
	}
	gathered := slices.Repeat([]T{absent}, len(rows))
	for i, row := range rows {
		if row >= 0 {
			gathered[i] = values[row]
		}
	}
	return gathered
}

// notes says how the files were paired, and names the rows of each that the other lacks.
func (p *pairing) notes(data, second string) []Note {
	notes := []Note{advice.Notef("Paired the rows of %s by the names in %s.", second, grid.Quote(p.ours.Name)).Or(pairByPosition)}
	used := make([]bool, p.theirs.len())
	for _, row := range p.rows {
		if row >= 0 {
			used[row] = true
		}
	}
	report := func(file, other string, names Column, lacks func(int) bool) {
		var lacking []string
		for _, row := range pick.Where(names.len(), lacks) {
			lacking = append(lacking, cmp.Or(names.Cell(row), "row "+strconv.Itoa(row+1)))
		}
		if lacking != nil {
			notes = append(notes, advice.Notef("Found no match in %s for %s of %s: %s.", other, advice.Count(len(lacking), "row"), file, grid.List(lacking, 10)))
		}
	}
	report(data, second, p.ours, func(i int) bool { return p.rows[i] < 0 })
	report(second, data, p.theirs, func(i int) bool { return !used[i] })
	return notes
}
