package workspace

import (
	"math"
	"slices"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/render/scene"
)

// judgedRows is the most rows that are judged or searched on. Larger data is sampled.
const judgedRows = 4000

// judgement says whether to believe a picture. It takes nine more embeddings, so it comes last.
type judgement struct {
	// Trust is nil until it is known, and for good if Unjudged says why it cannot be.
	Trust    *compute.Trust
	Unjudged error
	// judgedSample holds the rows that have a stability, if they are only a sample.
	judgedSample *scene.Selection
}

func newJudgement(t compute.Trust, r *Result) judgement {
	j := judgement{Trust: &t}
	if t.Rows == judgedRows && r.Sample.Len() > judgedRows {
		j.judgedSample = rowsWithValues(t.RowStability)
	}
	return j
}

// rowsWithValues selects the rows whose value is not NaN.
func rowsWithValues(values []float64) *scene.Selection {
	var rows []int
	for row, value := range values {
		if !math.IsNaN(value) {
			rows = append(rows, row)
		}
	}
	return scene.Select(rows...)
}

// awaitsJudgement reports whether a result, which may be nil, can be judged and has not been.
func (r *Result) awaitsJudgement() bool {
	return r != nil && r.Embedding != nil && r.Trust == nil && r.Unjudged == nil
}

// Collapsed reports whether a few rows have taken over a coordinate, which no score makes up for.
func (r *Result) Collapsed() bool {
	return slices.ContainsFunc(r.Findings, func(f compute.Finding) bool { return f.Kind == compute.Localized })
}

// Verdict says which picture to use, by the scores that need no ground truth.
type Verdict struct {
	look   *Look
	grid   *Grid
	levels *Levels
	replan func()
	// idleRows is the most rows that are judged unasked.
	idleRows int
	// asked, unless nil, is the user's choice of whether to judge this data.
	asked *bool
}

// ShowsTable reports whether the table of scores stands in place of the curves.
func (v *Verdict) ShowsTable() bool { return v.look.Table || len(v.levels.All()) == 0 }

// ShowTable switches between the table and the curves.
func (v *Verdict) ShowTable(on bool) {
	v.look.Table = on
	v.replan()
}

// Shown reports whether a sample, which may be nil, gets a verdict. One with ground truth does only under the table.
func (v *Verdict) Shown(s *Sample) bool { return s != nil && (!s.HasTruth() || v.ShowsTable()) }

// Judge starts or stops the work on the verdict, until other data is opened.
func (v *Verdict) Judge(on bool) {
	v.asked = &on
	v.replan()
}

func (v *Verdict) wanted(s *Sample) bool {
	if v.asked != nil {
		return *v.asked
	}
	return s.Palette.Source(v.look.Color).judged || v.Shown(s) && s.Data.Len() <= v.idleRows
}

// Ruling is the verdict so far.
type Ruling struct {
	// Sentence is about the pictures that have been judged, and is empty if there are none.
	Sentence string
	// Sampled is the number of rows that were judged, if they were a sample, and otherwise 0.
	Sampled int
	// Pending lists the views that have yet to be judged, and Judging says whether they will be.
	Pending []*View
	Judging bool
	// Err says why some view could not be judged.
	Err error
}

// Ruling weighs the methods' pictures of a sample.
func (v *Verdict) Ruling(s *Sample) (ruling Ruling) {
	var (
		titles []string
		trusts []compute.Trust
	)
	for _, view := range slices.DeleteFunc(slices.Clone(v.grid.Views), func(view *View) bool { return view.IsForeign() || view.Err != nil }) {
		switch r := view.Result; {
		case view.Stale || r.awaitsJudgement():
			ruling.Pending = append(ruling.Pending, view)
		case r.Unjudged != nil:
			ruling.Err = r.Unjudged
		case r.Collapsed():
			ruling.Sentence = "No picture can be relied on: a few rows take each of them over." // Any other picture overrules this.
		default:
			titles = append(titles, view.Title)
			if trusts = append(trusts, *r.Trust); r.judgedSample != nil {
				ruling.Sampled = r.Trust.Rows
			}
		}
	}
	if ruling.Judging = len(ruling.Pending) > 0 && v.wanted(s); len(trusts) > 0 {
		_, ruling.Sentence = compute.Verdict(titles, trusts)
	}
	return ruling
}
