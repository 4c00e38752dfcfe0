package figure

import (
	"strings"
	"testing"
)

func TestAWildValueIsNamedAndLeavesTheScaleAlone(t *testing.T) {
	f := Comparison{
		Levels: []float64{0, 0.001, 7}, Series: []Series{{Name: "a < b", Color: Ink}},
		Charts: []Chart{{Ceiling: 3.1, Values: [][]Value{{{X: 0, Y: 1, Error: 9}, {X: 7, Y: 20400}}}}},
	}
	var svg strings.Builder
	if err := f.Write(&svg, SVG); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]bool{">2e4<": true, ">3.0<": true, ">3.5<": false, ">7<": true, ">0.001<": false, "a &lt; b": true} {
		if strings.Contains(svg.String(), text) != want {
			t.Errorf("the figure has %s: %v, want %v", text, !want, want)
		}
	}
}
