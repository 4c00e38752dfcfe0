package grid

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"sync"

	"github.com/unroll-app/unroll/compute/internal/advice"
)

// few is the most values that a variable may have for each row, and still be labels.
const few = 8

// variable is one of the named arrays in a file that holds several. Nothing of it is read until it is wanted.
type variable struct {
	name  string
	shape []int
	load  func(transpose bool) (*Grid, error) // It is nil unless the variable holds numbers.
	texts func() ([]string, error)            // It is nil unless the variable holds text.

	isAnnotation bool // The format says that it describes the data, so it is read only by name.
}

// loadChosen loads the variable that the options name, or else the likeliest. Its notes name the other matrices, and what cannot be read.
func loadChosen(variables []variable, o Options) (*Grid, error) {
	variables = slices.DeleteFunc(slices.Clone(variables), func(v variable) bool { return v.name == "" })
	numeric := slices.DeleteFunc(slices.Clone(variables), func(v variable) bool { return v.load == nil })
	unread := namesOf(variables, func(v variable) bool { return v.load == nil && v.texts == nil })
	all := namesOf(variables, func(v variable) bool { return v.load != nil })
	at := findVariable(numeric, o.Array)
	if o.Array == "" {
		at = likeliest(numeric, o.LikelyArray, len(variables) == 1 || o.LabelRows > 0) // Otherwise a vector labels something else.
	}
	switch {
	case at >= 0:
	case unread != nil && (o.Array == "" || slices.Contains(unread, o.Array)):
		return nil, fmt.Errorf("it holds no plain array of real numbers under the name %s; save the data as one", cmp.Or(o.Array, List(unread, 12)))
	case all == nil:
		return nil, errors.New("it holds no array of real numbers; save the data as a plain matrix")
	case o.Array == "":
		return nil, advice.BadData.Errorf("it holds no matrix of data, but only annotations or single columns: %s", List(all, 12)).
			Try(advice.Remedy{Label: "Save the data as one matrix"}, pickArray)
	default:
		return nil, advice.BadOption.Errorf("it has no array %s, but it has %s", Quote(o.Array), List(all, 30)).Try(pickArray)
	}
	g, err := numeric[at].load(o.Transpose)
	if err != nil {
		return nil, err
	}
	g.Array = all[at]
	g.Arrays = namesOf(numeric, func(v variable) bool { return !v.isVector() || v.name == g.Array })
	if others := slices.DeleteFunc(slices.Clone(g.Arrays), func(name string) bool { return name == g.Array }); len(others) > 0 && o.Array == "" {
		g.Notes = append(g.Notes, advice.Notef("Took the data from %s; there is also %s.", List(all[at:at+1], 1), List(others, 12)).Or(advice.Choose("Pick another", "array")))
	}
	if unread != nil {
		g.Notes = append(g.Notes, advice.Notef("Left out what is no plain array of real numbers or of text: %s.", List(unread, 12)))
	}
	return g, nil
}

var pickArray = advice.Choose("Pick one of those", "array")

// likeliest finds the variable of a likely name, or else X, or else the largest that is no annotation. It is -1 if there is none.
func likeliest(variables []variable, likely string, vectorsCount bool) int {
	for _, name := range []string{likely, "X"} {
		if i := slices.IndexFunc(variables, func(v variable) bool { return v.name == name }); i >= 0 {
			return i
		}
	}
	best := -1
	for i, v := range variables {
		if !v.isAnnotation && (vectorsCount || !v.isVector()) && (best < 0 || product(v.shape) > product(variables[best].shape)) {
			best = i
		}
	}
	return best
}

func namesOf(variables []variable, wanted func(variable) bool) (names []string) {
	for _, v := range variables {
		if wanted(v) {
			names = append(names, v.name)
		}
	}
	return names
}

// findVariable takes a whole name, or else its last part, such as counts for layers/counts.
func findVariable(variables []variable, name string) int {
	if i := slices.IndexFunc(variables, func(v variable) bool { return v.name == name }); i >= 0 {
		return i
	}
	return slices.IndexFunc(variables, func(v variable) bool { return path.Base(v.name) == name })
}

func product(shape []int) float64 {
	size := 1.0
	for _, length := range shape {
		size *= float64(length)
	}
	return size
}

func (v variable) isVector() bool {
	return v.shape != nil && float64(slices.Max(v.shape)) == product(v.shape)
}

// readVariables loads the chosen variable. Others with a value or a few for each of its rows become labels,
// and one with a text for each of its columns names them.
func readVariables(variables []variable, o Options) (*Grid, error) {
	g, err := loadChosen(variables, o)
	if err != nil {
		return nil, err
	}
	for _, v := range variables {
		if v.name == g.Array {
			continue
		}
		switch {
		case v.texts != nil && v.isVector() && product(v.shape) == float64(g.Rows):
			var texts []string
			texts, err = v.texts()
			g.Labels = append(g.Labels, Column{Name: v.name, Text: texts})
		case v.texts != nil && v.isVector() && product(v.shape) == float64(g.Columns):
			g.Names, err = v.texts()
		case v.load != nil:
			err = g.labelWith(v, o.Transpose)
		}
		if err != nil {
			return nil, err
		}
	}
	sharesColumns := func(v variable) bool {
		return v.name != g.Array && v.load != nil && len(v.shape) == 2 && v.shape[1] == g.Columns
	}
	if g.Labels == nil && g.Names == nil && !o.Transpose && g.Columns > few && slices.ContainsFunc(variables, sharesColumns) {
		g.Notes = append(g.Notes, advice.Notef("Another array has %d columns too, so those may be the samples.", g.Columns).
			Or(advice.Set("Swap rows and columns", "transpose", 1)))
	}
	g.suggestClass()
	return g, nil
}

// labelWith adds a variable's numbers as labels, if it has a few for each row.
func (g *Grid) labelWith(v variable, transposed bool) error {
	if len(v.shape) > 2 || product(v.shape) > few*float64(g.Rows) || g.Rows == 1 {
		return nil
	}
	if v.isVector() {
		transposed = v.shape[0] == 1
	}
	rows := v.shape[0]
	if transposed {
		rows = v.shape[len(v.shape)-1]
	}
	if rows != g.Rows {
		return nil
	}
	labels, err := v.load(transposed)
	if err != nil {
		return err
	}
	for j := range labels.Columns {
		c := Column{Name: v.name, Numbers: make([]float64, g.Rows)}
		if labels.Columns > 1 {
			c.Name = fmt.Sprintf("%s_%d", v.name, j+1)
		}
		for i := range c.Numbers {
			c.Numbers[i] = labels.At(i, j)
		}
		g.Labels = append(g.Labels, c)
	}
	return nil
}

// classNames matches what arrays of classes and annotations of cells are commonly called, the likeliest first.
var classNames = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`(?i)^(y|gnd|labels?|class(es)?|target|cell.?types?)$`),
		regexp.MustCompile(`(?i)cell.?type|annot|label`),
		regexp.MustCompile(`(?i)leiden|louvain|cluster`),
	}
})

// suggestClass picks the label that is named as a class is, and that holds text or a few whole numbers.
func (g *Grid) suggestClass() {
	for _, pattern := range classNames() {
		for _, c := range g.Labels {
			if pattern.MatchString(c.Name) && c.hasGroups() {
				g.Class = c.Name
				return
			}
		}
	}
}

func (c Column) hasGroups() bool {
	const mostGroups = 100
	if c.Numbers == nil {
		groups := len(slices.Compact(slices.Sorted(slices.Values(c.Text))))
		return groups > 1 && 2*groups <= len(c.Text)
	}
	values := slices.Compact(slices.Sorted(slices.Values(c.Numbers)))
	return len(values) > 1 && len(values) <= min(mostGroups, len(c.Numbers)/2) && !slices.ContainsFunc(values, func(v float64) bool { return v != float64(int(v)) })
}
