package figure

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/render/colormap"
	"github.com/unroll-app/unroll/render/scene"
)

// numbersOf parses the groups of a pattern's last match.
func numbersOf(t *testing.T, pattern, svg string) (numbers []float64) {
	t.Helper()
	matches := regexp.MustCompile(pattern).FindAllStringSubmatch(svg, -1)
	if matches == nil {
		t.Fatalf("nothing matches %s", pattern)
	}
	for _, text := range matches[len(matches)-1][1:] {
		number, err := strconv.ParseFloat(text, 64)
		if err != nil {
			t.Fatal(err)
		}
		numbers = append(numbers, number)
	}
	return numbers
}

func TestTicksStandAtTheirValuesEvenIfTheViewWasTurned(t *testing.T) {
	cloud := scene.NewCloud(mat.NewDense(3, 2, []float64{110, -20, 100, -50, 150, 0}))
	for _, cloud := range []*scene.Cloud{cloud, cloud.Turned([]float64{0, 1, -1, 0})} {
		view := scene.View{Cloud: cloud, Colors: colormap.Categorical("", []int{1, 0, 0}, nil)}
		view.Camera.X = 0.02
		s := Sheet{Panels: []Panel{{Scene: scene.Scene{View: view}, Axes: []string{"mass", "depth"}}}, Style: Style{Axes: true}}
		svg := write(t, s, SVG).String()
		// A point's outline starts one radius to the right of its centre.
		point := numbersOf(t, `<path d="M([\d.]+),([\d.]+)A([\d.]+),[^>]*fill:#FFA90E`, svg)
		across := numbersOf(t, `<text x="([\d.]+)"[^>]*>110<`, svg)[0] + Text(tickText).Width("110").Points()/2
		up := numbersOf(t, `<text x="[\d.]+" y="-([\d.]+)"[^>]*>-20<`, svg)[0]
		if math.Abs(point[0]-point[2]-across) > 0.5 || math.Abs(point[1]-up) > tickText/2 || !strings.Contains(svg, ">depth<") {
			t.Errorf("the point (110, −20) is at %v, but its ticks are at %v and %v", point, across, up)
		}
	}
}

func TestASolidViewHasThreeAxes(t *testing.T) {
	view := scene.View{Cloud: scene.NewCloud(mat.NewDense(2, 3, []float64{0, 10, 20, 3, 13, 23}))}
	s := Sheet{Panels: []Panel{{Scene: scene.Scene{View: view}, Axes: []string{"a", "b", "c"}}}, Style: Style{Axes: true}}
	svg := write(t, s, SVG).String()
	for _, want := range []string{"a", "b", "c", "2", "12", "22"} {
		if !strings.Contains(svg, ">"+want+"<") {
			t.Errorf("%q is missing", want)
		}
	}
}

func TestStyleSetsTitlesPointSizeAndColourRange(t *testing.T) {
	s := square()
	s.Panels[0].Scene.Colors = colormap.Continuous("depth", []float64{0, 5, 10, 100, 7})
	radius := func() float64 { return numbersOf(t, `A([\d.]+),[^>]*fill:#440154`, write(t, s, SVG).String())[0] }
	usual := radius()
	s.Style = Style{NoTitles: true, PointScale: 2, ColorMax: new(10.0)}
	texts, styles := svgParts(t, write(t, s, SVG))
	if slices.Contains(texts, "Isomap") || !slices.Contains(texts, "k = 8") || !slices.Contains(texts, "≥ 10") {
		t.Errorf("the texts are %q", texts)
	}
	if got := styles["fill:#FDE725"]; got != 2+1 || math.Abs(radius()/usual-2) > 0.01 {
		t.Errorf("%d shapes have the last colour, want two points and the ramp's end; the radius went from %v to %v", got, usual, radius())
	}
}
