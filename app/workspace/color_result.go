package workspace

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/render/colormap"
	"github.com/unroll-app/unroll/render/scene"
)

// resultColors offers the per-point scores, the pieces and the eigenvectors.
// Each score has one scale for all views, so that they can be compared.
func resultColors(d *dataset.Dataset) (sources []ColorSource) {
	add := func(id, title string, colors func(title string, r *Result) *colormap.Coloring) {
		sources = append(sources, ColorSource{ID: id, Title: title, OfResult: func(r *Result) *colormap.Coloring {
			if c := colors(title, r); c != nil {
				return c
			}
			return colormap.Categorical(title, slices.Repeat([]int{-1}, d.Len()), nil)
		}})
	}
	add("trustworthiness", "Trustworthiness", func(title string, r *Result) *colormap.Coloring {
		return preservationColors(title, r, r.Scores.RowTrustworthiness)
	})
	add("continuity", "Continuity", func(title string, r *Result) *colormap.Coloring {
		return preservationColors(title, r, r.Scores.RowContinuity)
	})
	sources[0].detail, sources[1].detail = true, true
	add("stability", "Stability", func(title string, r *Result) *colormap.Coloring {
		if r.Trust == nil {
			return nil
		}
		colors := colormap.Between(title, r.Trust.RowStability, colormap.Viridis, 0, 1)
		if r.judgedSample != nil {
			colors.Note = "of a sample"
		}
		return colors
	})
	sources[2].judged = true
	if d.Target != nil {
		add("residual", "Regression residual", residualColors)
	}
	if d.Class != nil && len(d.ClassNames) > 1 {
		add("misclassified", "Misclassification", misclassificationColors)
	}
	add("piece", "Piece", pieceColors)
	for j := range Eigenvectors {
		number := strconv.Itoa(j + 1)
		add("eigenvector"+number, "Eigenvector "+number, func(title string, r *Result) *colormap.Coloring { return eigenvectorColors(title, r, j) })
		sources[len(sources)-1].eigenvector = j + 1
	}
	return sources
}

func preservationColors(title string, r *Result, values []float64) *colormap.Coloring {
	const chance = 0.5
	if !r.Detailed {
		return nil
	}
	colors := colormap.Between(title, values, colormap.Viridis, chance, 1)
	if r.Scores.Sampled > 0 {
		colors.Note = "of a sample"
	}
	return colors
}

// scoredRows returns the rows that have a trustworthiness, or nil unless they are a sample.
func scoredRows(scores *compute.Scores) *scene.Selection {
	if scores.Sampled == 0 {
		return nil
	}
	return rowsWithValues(scores.RowTrustworthiness)
}

func residualColors(title string, r *Result) *colormap.Coloring {
	if r.Scores.Residual == nil {
		return nil
	}
	spread := stat.StdDev(slices.DeleteFunc(slices.Clone(r.Sample.Data.Target), math.IsNaN), nil)
	return colormap.Between(title, r.Scores.Residual, colormap.BlueOrange, -spread, spread)
}

func misclassificationColors(title string, r *Result) *colormap.Coloring {
	if r.Scores.Wrong == nil {
		return nil
	}
	verdict := make([]int, len(r.Scores.Wrong))
	for row, wrong := range r.Scores.Wrong {
		if wrong {
			verdict[row] = 1
		} else if r.Sample.Data.Class[row] < 0 {
			verdict[row] = -1
		}
	}
	return colormap.Categorical(title, verdict, []string{"right", "wrong"})
}

// pieceColors numbers the pieces from the largest, and gives all the smallest one colour.
func pieceColors(title string, r *Result) *colormap.Coloring {
	const named = 9
	if r.Embedding == nil {
		return nil
	}
	var names []string
	for i := range min(r.Embedding.Pieces, named) {
		names = append(names, strconv.Itoa(i+1))
	}
	if r.Embedding.Pieces > named {
		names = append(names, "smaller")
	}
	pieces := slices.Clone(r.Embedding.Piece)
	for row, piece := range pieces {
		pieces[row] = min(piece, named)
	}
	return colormap.Categorical(title, pieces, names)
}

func eigenvectorColors(title string, r *Result, column int) *colormap.Coloring {
	coords := r.coordinates(column)
	if r.extended != nil && r.Embedding.Options.Independent {
		coords = r.extended.Coords // The embedding's own columns may skip some.
	}
	if column >= coords.RawMatrix().Cols {
		return nil
	}
	return colormap.Diverging(title, mat.Col(nil, column, coords))
}

// fetchJudgement reports whether a view's judgement is still to come, and has the planner look again if it rests.
func (c *Colors) fetchJudgement(v *View) bool {
	coming := !v.Stale && v.Result.awaitsJudgement() && c.verdict.wanted(v.Result.Sample)
	if coming && c.scheduler.Idle() {
		c.scheduler.Post(func() {})
	}
	return coming
}

// fetchEigenvector starts computing the eigenvector that a source colours a view by, if the view
// lacks it, and reports whether it is still to come.
func (c *Colors) fetchEigenvector(v *View, source ColorSource) bool {
	r := v.Result
	if source.eigenvector == 0 || r.Embedding == nil || r.hasColumns([]int{source.eigenvector - 1}) && !r.Embedding.Options.Independent {
		return false
	}
	e, err := c.grid.Extended(v) // If that fails, the points show as having no value.
	return e == nil && err == nil
}
