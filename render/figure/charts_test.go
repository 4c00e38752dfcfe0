package figure

import (
	"math"
	"strings"
	"testing"

	"github.com/unroll-app/unroll/render/chart"
)

func TestAWildValueIsNamedAndLeavesTheScaleAlone(t *testing.T) {
	f := Charts{{
		X: chart.Axis{Ticks: []float64{0, 0.001, 7}}, Y: chart.Axis{Max: 3.1},
		Series: []chart.Series{{Name: "a < b", X: []float64{0, 1, 7}, Y: []float64{1, math.NaN(), 20400}, Error: []float64{9, 0, 0}}},
	}}
	var svg strings.Builder
	if err := f.Write(&svg, SVG); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]bool{">2e4<": true, "NaN": false, ">3<": true, ">3.5<": false, ">7<": true, ">0.001<": false, "a &lt; b": true} {
		if strings.Contains(svg.String(), text) != want {
			t.Errorf("the figure has %s: %v, want %v", text, !want, want)
		}
	}
}
