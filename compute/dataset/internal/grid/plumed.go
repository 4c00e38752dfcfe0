package grid

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

const plumedFields = "#! FIELDS"

// checkRestarts refuses a PLUMED file in which a restart lists other fields, since its rows would go under the wrong names.
func checkRestarts(text string) error {
	first, _, _ := strings.Cut(text, "\n")
	number := 0
	for line := range strings.Lines(text) {
		if number++; strings.HasPrefix(line, plumedFields) && !slices.Equal(strings.Fields(line), strings.Fields(first)) {
			return fmt.Errorf("the run restarts on line %d with other fields than on line 1; split the file there", number)
		}
	}
	return nil
}

// readDeclarations applies what PLUMED writes above a table: a line such as "#! SET min_phi -pi" for each
// end of a periodic field. Its energies, and the biases that steered the run, are not the molecule's shape.
func (g *Grid) readDeclarations(text string) {
	bounds := map[string]float64{}
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, "#!") {
			break
		}
		if words := strings.Fields(line); len(words) == 4 && words[1] == "SET" {
			bounds[words[2]] = multipleOfPi(words[3])
		}
	}
	for j, name := range g.Names {
		_, component, _ := strings.Cut(name, ".")
		if slices.Contains([]string{"ene", "energy"}, name) || slices.Contains([]string{"bias", "rbias", "rct", "work", "force2", "zed", "neff", "nker"}, component) {
			g.Annotations = append(g.Annotations, j)
		}
		if period := bounds["max_"+name] - bounds["min_"+name]; period > 0 {
			if g.Periods == nil {
				g.Periods = make([]float64, g.Columns)
			}
			g.Periods[j] = period
		}
	}
}

// multipleOfPi reads a number such as 0.5, -pi or 2*pi. It is NaN for anything else.
func multipleOfPi(word string) float64 {
	factor, hasPi := strings.CutSuffix(strings.ToLower(word), "pi")
	if factor = strings.TrimSuffix(factor, "*"); hasPi && strings.Trim(factor, "+-") == "" {
		factor += "1"
	}
	v, _ := point.parse(factor)
	if hasPi {
		v *= math.Pi
	}
	return v
}
