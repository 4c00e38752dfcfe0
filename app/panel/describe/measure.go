package describe

import (
	"math"
	"slices"
	"strconv"

	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
)

// Measure is one of the scores.
type Measure struct {
	// Name is in plain words, and Symbol is the paper's, if it has one.
	Name, Symbol, Tip string
	// Better is 1 if higher is better, −1 if lower is, and 0 for a baseline.
	Better int
	Of     func(workspace.Score) float64

	// scaled says that it has the target's units. The others lie from 0 to 1.
	scaled bool
}

var (
	ClassError = Measure{Name: "Class error", Symbol: "Q_clas", Better: -1, Of: func(s workspace.Score) float64 { return s.QClas },
		Tip: "Q_clas: the share of points whose nearest neighbour in the picture has another class. Lower is better"}
	TargetError = Measure{Name: "Target error", Symbol: "Q_reg", Better: -1, scaled: true, Of: func(s workspace.Score) float64 { return s.QReg },
		Tip: "Q_reg: the error in predicting the target, such as the roll's angle θ, linearly from the picture. Lower is better"}
	NeighborsKept = Measure{Name: "Neighbours kept", Better: 1, Of: func(s workspace.Score) float64 { return s.NeighborsKept },
		Tip: "The share of each row's 12 nearest in the untouched data that are still its nearest in the picture. Higher is better"}
	SampledKept = Measure{Name: "… in a sample", Better: 1, Of: func(s workspace.Score) float64 { return s.SampledKept },
		Tip: "Neighbours kept in a picture of the sampled rows, which is what the shuffled columns compare with"}
	Shuffled = Measure{Name: "… if shuffled", Of: func(s workspace.Score) float64 { return s.Shuffled },
		Tip: "Neighbours kept when each column is first shuffled by itself: what data with no structure would score"}
	Stability = Measure{Name: "Stability", Better: 1, Of: func(s workspace.Score) float64 { return s.Stability },
		Tip: "1 if random subsets of the rows give the same picture. Below 0.8 they look different"}
	Agreement = Measure{Name: "Agreement", Better: 1, Of: func(s workspace.Score) float64 { return s.Agreement },
		Tip: "1 if the picture is that of the untouched data at the usual parameters. Below 0.8 it looks different"}
	Trustworthiness = Measure{Name: "Trustworthiness", Better: 1, Of: func(s workspace.Score) float64 { return s.Trustworthiness },
		Tip: "Falls from 1 when neighbours in the picture are far apart in the input"}
	Continuity = Measure{Name: "Continuity", Better: 1, Of: func(s workspace.Score) float64 { return s.Continuity },
		Tip: "Falls from 1 when neighbours in the input are far apart in the picture"}
)

// Curves lists the measures that come with a sample's pictures, the leading one first. The sample may be nil.
func Curves(s *workspace.Sample) (measures []Measure) {
	if s == nil {
		return nil
	}
	if !s.HasTruth() {
		measures = append(measures, NeighborsKept)
	}
	if !s.HasTruth() && s.Vary.Variant != "" {
		measures = append(measures, Agreement)
	}
	if s.Data.Class != nil {
		measures = append(measures, ClassError)
	}
	if s.Data.Target != nil {
		measures = append(measures, TargetError)
	}
	return measures
}

// Measures lists those and the ones that follow with the findings.
func Measures(s *workspace.Sample) []Measure {
	measures := Curves(s)
	if s != nil && s.HasTruth() {
		measures = append(measures, NeighborsKept)
	}
	return append(measures, Trustworthiness, Continuity)
}

// Title is the plain name, followed by any symbol.
func (m Measure) Title() string {
	if m.Symbol == "" {
		return m.Name
	}
	return m.Name + " (" + m.Symbol + ")"
}

// Arrow points the way that is better, after a space.
func (m Measure) Arrow() string { return []string{" ↓", "", " ↑"}[1+m.Better] }

// Direction says the same in words.
func (m Measure) Direction() string {
	return []string{"lower is better", "", "higher is better"}[1+m.Better]
}

// Text spells a view's score, or returns "" if it has none.
func (m Measure) Text(v *workspace.View) string {
	switch value := m.Of(v.Result.Score()); {
	case math.IsNaN(value):
		return ""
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
	if v.Result == nil {
		return nil
	}
	known := slices.DeleteFunc(Measures(v.Result.Sample), func(m Measure) bool { return m.Text(v) == "" })
	return known[:min(len(known), 2)]
}
