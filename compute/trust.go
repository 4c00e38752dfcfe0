package compute

import (
	"context"
	"errors"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/method"
	"github.com/unroll-app/unroll/compute/internal/progress"
	"github.com/unroll-app/unroll/compute/internal/quality"
)

// Trust holds the scores that say, with no ground truth, whether to believe a picture.
// A stable picture can be wrong, so a judgement needs all three.
type Trust struct {
	// Kept is the embedding's NeighborsKept.
	Kept float64
	// Shuffled is what the method keeps when each column is first shuffled by itself,
	// which is what data with no structure would score.
	Shuffled float64
	// Stability is the mean Agreement of the embedding with those of eight random
	// subsets of four fifths of the rows, at the same parameters.
	Stability float64
	// RowStability is 1 for a row that lands in the same place in all subsets, falls
	// to 0 for one that moves by the picture's radius, and is NaN for one in no subset.
	RowStability []float64
	// Rows is the number of rows that were embedded.
	Rows int
}

// Agreement is the squared Procrustes correlation of two embeddings of the same input,
// on the rows that both have placed. It is 1 if they differ only by a shift, a rotation,
// a reflection and one scale.
func Agreement(a, b *mat.Dense) float64 {
	agreement, _ := quality.Agreement(a, b)
	return agreement
}

// Trust judges some embeddings of the data. It takes nine more embeddings for each,
// and those of one call share their neighbour searches.
func (d *Data) Trust(ctx context.Context, embeddings ...*Embedding) ([]Trust, error) {
	trusts, err := d.stabilities(ctx, embeddings, stabilitySubsets)
	if err != nil {
		return nil, err
	}
	shuffled, err := d.shuffled(ctx)
	if err != nil {
		return nil, err
	}
	for i, e := range embeddings {
		if trusts[i].Kept, err = d.NeighborsKept(ctx, e.Coords); err != nil {
			return nil, err
		}
		if trusts[i].Shuffled, err = shuffled.keptLike(ctx, e); err != nil {
			return nil, err
		}
		e.trust.Store(new(trusts[i]))
	}
	return trusts, nil
}

// SampledTrust is Trust on at most n of the rows. If there are more, each method
// first embeds a sample of them, and the scores are those of that picture.
func (d *Data) SampledTrust(ctx context.Context, n int, embeddings ...*Embedding) ([]Trust, error) {
	sample, err := d.Sample(n)
	if err != nil {
		return nil, err
	}
	if sample == d {
		return d.Trust(ctx, embeddings...)
	}
	small, quiet := make([]*Embedding, len(embeddings)), progress.Silenced(ctx)
	for i, e := range embeddings {
		o, err := sample.optionsLike(quiet, e)
		if err != nil {
			return nil, err
		}
		o.K = min(o.K, sample.problem.Len()-1)
		if small[i], err = sample.Embed(quiet, o); err != nil {
			return nil, err
		}
	}
	return sample.Trust(ctx, small...)
}

const stabilitySubsets = 8

// stabilities fills in that part of each embedding's Trust, from so many subsets.
func (d *Data) stabilities(ctx context.Context, embeddings []*Embedding, subsets int) ([]Trust, error) {
	rows, n := d.placedRows(), len(d.distinctOf)
	trusts, draws := make([]Trust, len(embeddings)), make([]float64, n)
	for i := range trusts {
		trusts[i] = Trust{Rows: len(rows), RowStability: make([]float64, n)}
	}
	stage := progress.Start(ctx, "stability", subsets)
	quiet := progress.Silenced(ctx)
	for trial := range subsets {
		kept := randomRows(rows, (4*len(rows)+4)/5, uint64(trial))
		subset, err := d.only(kept)
		if err != nil {
			return nil, err
		}
		for _, row := range kept {
			draws[row]++
		}
		for i, e := range embeddings {
			again, err := subset.embedLike(quiet, e.Options)
			if err != nil {
				return nil, err
			}
			agreement, misfit := quality.Agreement(e.Coords, again)
			trusts[i].Stability += agreement / float64(subsets)
			for _, row := range kept {
				trusts[i].RowStability[row] += misfit[row]
			}
		}
		stage.Add(1)
	}
	for _, t := range trusts {
		for row, misfit := range t.RowStability {
			t.RowStability[row] = max(0, 1-misfit/draws[row])
		}
	}
	return trusts, nil
}

// embedLike embeds by options that suited other rows, with no more neighbours or
// dimensions than these have. If the method refuses them, it has put all rows in one place.
func (d *Data) embedLike(ctx context.Context, o Options) (*mat.Dense, error) {
	o.K = min(o.K, d.problem.Len()-1)
	o.Dims = min(o.Dims, d.MaxDims(o.Method))
	e, err := d.Embed(ctx, o)
	if refusal, ok := errors.AsType[*Error](err); ok && refusal.Kind == BadOption {
		return spread(ctx, mat.NewDense(d.problem.Len(), 1, nil), d.distinctOf, 1)
	} else if err != nil {
		return nil, err
	}
	return e.Coords, nil
}

// optionsLike returns e's options for d, with a ball or a local kernel resized to span as many neighbours as it did for e.
func (d *Data) optionsLike(ctx context.Context, e *Embedding) (Options, error) {
	o := e.Options
	if e.solution.Recipe.Links == method.AllPairs || o.Radius+o.Sigma2 == 0 {
		return o, nil
	}
	before, err := e.data.spacing(ctx)
	if err != nil {
		return o, err
	}
	after, err := d.spacing(ctx)
	return Options(method.Params(o).Scaled(after / before)), err
}

// keptLike is the share of neighbours that e's method keeps in d.
func (d *Data) keptLike(ctx context.Context, e *Embedding) (float64, error) {
	quiet := progress.Silenced(ctx)
	o, err := d.optionsLike(quiet, e)
	if err != nil {
		return 0, err
	}
	o.Repair = false
	coords, err := d.embedLike(quiet, o)
	if err != nil {
		return 0, err
	}
	return d.NeighborsKept(quiet, coords)
}

// spacing is the median distance from a distinct row to its twelfth neighbour.
func (d *Data) spacing(ctx context.Context) (float64, error) {
	median, err := runOn(ctx, d.processor, func(b backend.Backend) (float64, error) { return d.problem.Spacing(ctx, b) })
	return d.unit * median, err
}
