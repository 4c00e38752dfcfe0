package grid

import (
	"math"
	"slices"
	"strings"

	"github.com/unroll-app/unroll/compute/internal/advice"
)

// groupedColumn looks for a column in which 1.215 stands among numbers such as 844, and so means 1215.
// The grid was parsed with m as its decimal mark, though no number showed that. It returns -1 if
// there is no such column, and an error if there is one that could be read either way.
func (g *Grid) groupedColumn(m mark) (int, error) {
	fractional := make([]bool, g.Columns)
	for row := range slices.Chunk(g.Values, g.Columns) {
		for j, v := range row {
			if v != math.Trunc(v) && !math.IsNaN(v) {
				fractional[j] = true
			}
		}
	}
	var doubt error
	for j := range min(g.Columns, sampleSize) {
		if !fractional[j] || g.Tallies[j].Texts > 0 {
			continue
		}
		marked, bare := g.groupedRows(j)
		// A program that pads 2.69 to 2.690 would not leave 844 bare.
		isPadded := func(i int) bool { return strings.HasSuffix(g.Row(i)[j], "0") }
		// One or two bare values may be codes, such as 999 for no answer, or the round ones among some doses.
		if len(bare) >= 3 && (len(marked) >= 3 || slices.ContainsFunc(marked, isPadded)) {
			return j, nil
		} else if len(marked) > 0 && doubt == nil {
			doubt = doubtfulMark(g.Place(marked[0], j), j, g.Row(marked[0])[j], m)
		}
	}
	return -1, doubt
}

// groupedRows returns the rows whose number in a column has a mark, if all of them could
// be grouped thousands, and would then be nearer in size to the column's bare numbers, which it also returns.
func (g *Grid) groupedRows(column int) (marked []int, bare map[float64]bool) {
	bare = map[float64]bool{}
	largestBare, smallestMarked := 0.0, math.Inf(1)
	var cells []string
	for i := range g.Rows {
		size := math.Abs(g.Values[i*g.Columns+column])
		if math.IsNaN(size) {
			continue
		}
		cells = padded(g.cells.fields(cells[:0], i), g.Columns)
		switch own, ambivalent := markOf(undecorate(cells[column])); {
		case ambivalent:
			marked = append(marked, i)
			smallestMarked = min(smallestMarked, size)
		case own == unknownMark && size < 1000:
			largestBare = max(largestBare, size)
			bare[size] = true
		default:
			return nil, nil
		}
	}
	if largestBare/smallestMarked < 1000*smallestMarked/largestBare {
		return nil, nil
	}
	return marked, bare
}

// doubtfulMark refuses a number whose one mark could be the decimal one or stand between thousands.
func doubtfulMark(place string, column int, cell string, m mark) error {
	return advice.BadData.Errorf("%s, column %d: the %s in %s could mark decimals or thousands", place, column+1, m, Quote(cell)).Try(
		m.choose("Read it as decimals"), m.other().choose("Read it as thousands"))
}

func (m mark) String() string {
	if m == comma {
		return "comma"
	}
	return "point"
}

func (m mark) other() mark {
	if m == comma {
		return point
	}
	return comma
}

// choose is the remedy that makes m the decimal mark.
func (m mark) choose(label string) advice.Remedy {
	return advice.Remedy{Label: label, Param: "decimal", Text: string(m.symbol())}
}
