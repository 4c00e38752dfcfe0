package compute

import (
	"context"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/method"
)

// Pseudotime orders the input rows by their diffusion distance from a root, summed over all
// times. It runs from 0 at the root to 1, and is NaN for a row that no walk from the root reaches.
// An adaptive kernel is first widened to a width of 4, if it is narrower.
func (e *Embedding) Pseudotime(ctx context.Context, root int) ([]float64, error) {
	if err := e.checkWalk(root); err != nil {
		return nil, err
	}
	extended, err := e.pseudotimeModes(ctx)
	if err != nil {
		return nil, err
	}
	times := extended.solution.Pseudotime(e.data.distinctOf[root])
	column, err := spread(ctx, mat.NewDense(len(times), 1, times), e.data.distinctOf, 1)
	if err != nil {
		return nil, err
	}
	return column.RawMatrix().Data, nil
}

func (e *Embedding) pseudotimeModes(ctx context.Context) (*Embedding, error) {
	const (
		modes     = 10 // Later ones decay too fast to count.
		evenWidth = 4  // A narrower kernel may sharpen a picture, but lets the noise in each distance into the order.
	)
	o := e.Options
	if o.Kernel != AdaptiveKernel || o.Width >= evenWidth {
		return e.Extended(ctx, modes)
	}
	o.Width, o.Dims, o.Independent = evenWidth, min(modes, e.data.MaxDims(o.Method)), false
	return e.data.Embed(e.solution.Roughly(ctx), o)
}

// checkWalk refuses a random walk that cannot start from a row.
func (e *Embedding) checkWalk(row int) error {
	switch rows := e.data.distinctOf; {
	case e.Options.T == 0:
		return advice.BadOption.Errorf("only a diffusion map has a random walk").
			Try(advice.Remedy{Label: "Use that method", Param: "method", Text: string(Diffusion)})
	case row < 0 || row >= len(rows):
		return advice.BadOption.Errorf("there is no row %d among %d", row+1, len(rows))
	case rows[row] < 0:
		return advice.BadData.Errorf("row %d has no coordinates, so no walk starts there", row+1)
	}
	return nil
}

// Diffuse returns the chance that a diffusion map's random walk from row is on
// each input row after some steps.
func (e *Embedding) Diffuse(ctx context.Context, row, steps int) ([]float64, error) {
	d := e.data
	if err := e.checkWalk(row); err != nil {
		return nil, err
	}
	chance, err := runOn(ctx, d.processor, func(b backend.Backend) ([]float64, error) {
		job := &method.Job{Problem: d.problem, Params: e.solution.Params, Backend: b, Graph: e.solution.Graph}
		return job.Diffuse(ctx, d.distinctOf[row], steps)
	})
	if err != nil {
		return nil, err
	}
	floats.Div(chance, d.problem.Mass)
	all := make([]float64, len(d.distinctOf))
	for i, source := range d.distinctOf {
		if source >= 0 {
			all[i] = chance[source]
		}
	}
	return all, nil
}

// Affinity returns the weight of the method's kernel between two rows that have coordinates, or nil
// if it has no kernel. The adaptive kernel gives none to rows that are not neighbours.
func (e *Embedding) Affinity() func(a, b int) float64 {
	weight := e.solution.Affinity()
	if weight == nil {
		return nil
	}
	return func(a, b int) float64 { return weight(e.data.distinctOf[a], e.data.distinctOf[b]) }
}
