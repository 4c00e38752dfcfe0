package study

import "slices"

// Measure is a score of an embedding.
type Measure int

// The paper has the first two measures, and the others need no ground truth.
const (
	QClas Measure = iota
	QReg
	Kept
	Agreement
	measureCount
)

// Scores holds a value for each measure, and 0 for one that the study lacks.
type Scores [measureCount]float64

// Measures lists those that the protocol's data allows.
func (p Protocol) Measures() []Measure {
	if p.Data == nil {
		return []Measure{QClas, QReg}
	}
	return slices.DeleteFunc([]Measure{Kept, Agreement, QClas, QReg}, func(m Measure) bool {
		return m == QClas && !p.Data.HasClass || m == QReg && !p.Data.HasTarget
	})
}

// String is the measure's name in files.
func (m Measure) String() string {
	return [...]string{"q_clas", "q_reg", "neighbors_kept", "agreement"}[m]
}

// Title is the measure's short name.
func (m Measure) Title() string {
	return [...]string{"Q_clas", "Q_reg", "Neighbours kept", "Agreement"}[m]
}

// Task says in plain words what the measure asks of an embedding.
func (m Measure) Task() string {
	return [...]string{"Class error", "Target error", "Neighbours kept", "Likeness to the untouched picture"}[m]
}

// IsError means that lower is better. The other measures are shares, for which 1 is best.
func (m Measure) IsError() bool { return m == QClas || m == QReg }
