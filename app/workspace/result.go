package workspace

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/render/scene"
)

// Result is one set of coordinates for a sample. Scores and Findings are
// replaced when the details arrive; the rest never changes.
type Result struct {
	Sample    *Sample
	Coords    *mat.Dense
	Embedding *compute.Embedding // nil for the raw input and another tool's coordinates
	Scores    *compute.Scores    // nil for the input; only Q_clas and Q_reg until Detailed
	Findings  []compute.Finding
	Detailed  bool
	// Reach is the length of a long edge of the neighbour graph, or 0: the scale for a first ε or σ.
	Reach float64

	cloud     *scene.Cloud       // of the leading columns
	extended  *compute.Embedding // with more eigenvectors, once they are asked for
	scored    *scene.Selection   // the rows with a trustworthiness, if they are a sample
	ahead     alignment          // made by the worker, and dropped once shown
	removed   [2]*scene.Lines    // as drawn on the input, and on the embedding
	coloring  coloring
	placement *Placement
}

// recipe says how a result comes from a sample.
type recipe struct {
	origin  origin
	options compute.Options
	timed   bool
	path    string
}

type origin int

const (
	fromMethod origin = iota
	fromInput         // the columns themselves or, beyond three, their principal axes
	fromFile
	fromSheet // the perfectly unrolled sheet
)

// resolved fills in what the data set suggests.
func (r recipe) resolved(s *Sample) compute.Options {
	o := r.options
	if o.Dims == 0 {
		o.Dims = min(s.Data.Dims, s.Engine.MaxDims(o.Method))
	}
	if o.K == 0 && o.Radius == 0 && s.Data.K < s.Data.Len() {
		o.K = s.Data.K
	}
	return o
}

func (r recipe) cook(ctx context.Context, s *Sample) (*Result, error) {
	result := &Result{Sample: s}
	var err error
	switch r.origin {
	case fromInput:
		err = result.takeInput(ctx)
	case fromSheet:
		result.Coords = s.Data.Sheet
	case fromFile:
		err = result.read(ctx, r.path)
	case fromMethod:
		err = result.embed(ctx, r.resolved(s), r.timed)
	}
	if err != nil {
		return nil, err
	}
	if r.origin != fromSheet {
		result.cloud = scene.NewCloud(result.Coords)
	}
	if r.origin != fromInput {
		result.Scores, err = s.Truth().Score(ctx, result.Coords)
	}
	return result, err
}

func (r *Result) takeInput(ctx context.Context) error {
	s := r.Sample
	if r.Coords = s.Data.X; len(s.Data.Features) <= 3 && !s.Data.Distances {
		return nil
	}
	return r.embed(ctx, compute.Options{Method: compute.PCA, Dims: min(3, s.Engine.MaxDims(compute.PCA))}, false)
}

func (r *Result) embed(ctx context.Context, o compute.Options, afresh bool) (err error) {
	engine := r.Sample.Engine
	if afresh {
		if engine, err = compute.Prepare(ctx, r.Sample.Data.X, r.Sample.Config); err != nil {
			return err
		}
	}
	if r.Embedding, err = engine.Embed(ctx, o); err == nil {
		r.Coords, r.Reach = r.Embedding.Coords, reach(r.Embedding)
	}
	return err
}

// reach is the 95th percentile of the first few thousand edges.
func reach(e *compute.Embedding) float64 {
	if len(e.Piece) > largeRows {
		return 0 // Graph may copy it all.
	}
	g := e.Graph()
	if g == nil || g.NNZ() == 0 {
		return 0
	}
	lengths := slices.Clone(g.RawMatrix().Data[:min(g.NNZ(), 2000)])
	slices.Sort(lengths)
	return lengths[len(lengths)*95/100]
}

func (r *Result) read(ctx context.Context, path string) error {
	d, err := dataset.ReadEmbedding(ctx, path)
	if err == nil {
		d, err = r.Sample.Data.Pair(d, nil)
	}
	if err != nil {
		return err
	}
	rows, want, kept := d.Len(), r.Sample.Data.Len(), r.Sample.Source.Rows
	if rows != want && len(kept) > 0 && rows > slices.Max(kept) {
		d = d.Subset(kept)
	} else if rows != want {
		return fmt.Errorf("%s has %d rows, but the data has %d; it needs one for each, in the same order", path, rows, want)
	}
	r.Coords = d.X
	return nil
}

// detail computes what takes too long to hold up the picture.
func (r *Result) detail(ctx context.Context) (findings []compute.Finding, scores *compute.Scores, err error) {
	if r.Embedding != nil {
		if findings, err = r.Embedding.Diagnose(ctx); err != nil {
			return nil, nil, err
		}
	}
	kept, err := r.Sample.Engine.Score(ctx, r.Coords, compute.Truth{})
	if err != nil {
		return nil, nil, err
	}
	scores = new(*r.Scores) // It has Q_clas and Q_reg already.
	scores.Preservation = kept.Preservation
	return findings, scores, nil
}

// bytes estimates the memory that a result holds beyond its sample's.
func (r *Result) bytes() int64 {
	const perRow = 64 // the cloud, pieces, colours and per-row scores
	rows, columns := r.Coords.Dims()
	if r.extended != nil {
		columns += Eigenvectors
	}
	return int64(rows) * int64(perRow+16*columns)
}
