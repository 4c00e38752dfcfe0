package describe

import (
	"math"
	"slices"
	"strconv"

	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
)

// Measure is one of the four scores.
type Measure struct {
	Short, Title, Tip string
	scaled            bool // whether it has the target's units, or else lies from 0 to 1
	of                func(*compute.Scores) float64
}

// Measures lists Q_clas and Q_reg, which need a class and a target, and then those that any data allows.
func Measures() []Measure {
	return []Measure{
		{"Q_clas", "Q_clas", "Share of points whose nearest neighbour in the embedding has another class. Lower is better", false,
			func(s *compute.Scores) float64 { return s.QClas }},
		{"Q_reg", "Q_reg", "Error in predicting the target, such as the roll's angle θ, linearly from the embedding. Lower is better", true,
			func(s *compute.Scores) float64 { return s.QReg }},
		{"Trust", "Trustworthiness", "Falls from 1 when neighbours in the embedding are far apart in the input", false,
			func(s *compute.Scores) float64 { return s.Trustworthiness }},
		{"Cont", "Continuity", "Falls from 1 when neighbours in the input are far apart in the embedding", false,
			func(s *compute.Scores) float64 { return s.Continuity }},
	}
}

// Text spells a view's score, or returns "" if it has none.
func (m Measure) Text(v *workspace.View) string {
	if v.Result == nil || v.Result.Scores == nil || math.IsNaN(m.of(v.Result.Scores)) {
		return ""
	}
	switch value := m.of(v.Result.Scores); {
	case !m.scaled:
		return strconv.FormatFloat(value, 'f', 3, 64)
	case value >= 0.1 && value < 100:
		return strconv.FormatFloat(value, 'f', 2, 64)
	default:
		return widget.Format(value)
	}
}

// Leading returns the first two measures that a view has a score for.
func Leading(v *workspace.View) []Measure {
	known := slices.DeleteFunc(Measures(), func(m Measure) bool { return m.Text(v) == "" })
	return known[:min(len(known), 2)]
}
