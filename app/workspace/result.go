package workspace

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/render/scene"
)

// Result is one set of coordinates for a sample. Its details and its judgement are replaced once; the other exported fields never change.
type Result struct {
	Sample *Sample
	Coords *mat.Dense
	// Embedding is nil for the raw input and for another tool's coordinates.
	Embedding *compute.Embedding
	// Chosen are the options that give Embedding again, with nothing left to choose.
	Chosen compute.Options
	details
	judgement
	// LongEdge is the length of a long edge of the neighbour graph, or 0. It is the scale for a first ε or σ.
	LongEdge float64

	// agreement is that with the untouched data's picture, or NaN.
	agreement float64
	// notes say how another tool's rows were paired with the data's.
	notes []string
	// cloud draws the leading columns.
	cloud *scene.Cloud
	// extended has more eigenvectors, once they are asked for.
	extended *compute.Embedding
	// ahead is made by the worker, and dropped once it is shown.
	ahead alignment
	// removed holds the edges that repair removed, as drawn on the input and on the embedding.
	removed  [2]*scene.Lines
	coloring coloring
}

// details are what takes too long to hold up the picture.
type details struct {
	// Scores is nil for the input. It has only those that the views lead with until the result is Detailed.
	Scores   *compute.Scores
	Findings []compute.Finding
	Detailed bool
	// scored holds the rows that have a trustworthiness, if they are only a sample.
	scored *scene.Selection
}

// recipe says how a result comes from a sample.
type recipe struct {
	origin  origin
	options compute.Options
	timed   bool
	path    string
	stored  string
}

type origin int

const (
	fromMethod origin = iota
	fromInput         // The input shows its own columns or, beyond three, their principal axes.
	fromFile
	fromStored // The data's own file holds the coordinates.
	fromSheet  // The perfectly unrolled sheet, or else the true coordinates, set the floor of the scores.
)

// slow reports whether the recipe's work goes after that of all others.
func (r recipe) slow() bool { return MethodInfo(r.options.Method).Iterative }

// footprint estimates the bytes that the recipe's work on a sample takes.
func (r recipe) footprint(s *Sample) float64 {
	if r.origin != fromMethod {
		return 0
	}
	return s.Engine.Footprint(r.options)
}

// fetch returns what a recipe gives for a sample, from the cache or into it. A large one comes
// aligned to shown, unless that is nil. Any goroutine may call it.
func (s *Sample) fetch(ctx context.Context, r recipe, shown *scene.Cloud) (*Result, error) {
	found, err := s.cache.Get(ctx, r, func(ctx context.Context) (any, int64, error) {
		result, err := r.compute(ctx, s)
		if err != nil {
			return nil, 0, err
		}
		if shown != nil && s.large() {
			result.ahead = alignment{shown, result.cloud.AlignedTo(shown)}
		}
		return result, result.bytes(), nil
	})
	result, _ := found.(*Result)
	return result, err
}

// compute makes the result that a recipe describes.
func (r recipe) compute(ctx context.Context, s *Sample) (*Result, error) {
	result := &Result{Sample: s, agreement: math.NaN()}
	var err error
	switch r.origin {
	case fromInput:
		err = result.takeInput(ctx)
	case fromSheet:
		result.Coords = maskedDense(cmp.Or(s.Data.Sheet, s.Data.Truth), s.Kept)
	case fromFile:
		err = result.read(ctx, r.path)
	case fromStored:
		if result.Coords = s.Data.Stored(r.stored); result.Coords == nil {
			err = fmt.Errorf("%s holds no embedding %s", s.Data.Name, r.stored)
		}
	case fromMethod:
		err = result.runMethod(ctx, r)
	}
	if err != nil {
		return nil, err
	}
	if r.origin == fromFile || r.origin == fromStored {
		result.Coords = maskedDense(result.Coords, s.Kept)
	}
	if r.origin != fromSheet {
		result.cloud = scene.NewCloud(result.Coords)
	}
	if r.origin == fromInput {
		return result, nil
	}
	if result.Scores, err = s.Truth().Score(ctx, result.Coords); err == nil && !s.HasTruth() && !s.large() {
		result.Scores.NeighborsKept, err = s.Engine.NeighborsKept(ctx, result.Coords)
	}
	return result, err
}

func (r *Result) runMethod(ctx context.Context, by recipe) (err error) {
	s := r.Sample
	o, _ := s.pinned(by.options)
	if err := r.embed(ctx, o, by.timed); err != nil {
		return err
	}
	if r.Chosen, err = s.Chosen(ctx, o, r.Embedding); err != nil {
		return err
	}
	// The picture stands even if the method refuses the untouched data.
	if agreement, err := s.Agreement(ctx, by.options, r.Coords); err == nil {
		r.agreement = agreement
	}
	return ctx.Err()
}

func (r *Result) takeInput(ctx context.Context) error {
	s := r.Sample
	if d := s.AtLevel; len(d.Features) <= 3 && !d.Distances {
		r.Coords = maskedDense(d.X, s.Kept)
		return nil
	}
	return r.embed(ctx, compute.Options{Method: compute.PCA, Dims: min(3, s.Engine.MaxDims(compute.PCA))}, false)
}

func (r *Result) embed(ctx context.Context, o compute.Options, afresh bool) (err error) {
	s := r.Sample.Sample
	if afresh {
		if s, err = s.Afresh(); err != nil {
			return err
		}
	}
	if r.Embedding, err = s.Embed(ctx, o); err == nil {
		r.Coords = r.Embedding.Coords
		r.LongEdge = longEdge(r.Embedding)
	}
	return err
}

// longEdge is the 95th percentile of the first few thousand edges.
func longEdge(e *compute.Embedding) float64 {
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
		d, err = r.Sample.Data.Pair(d, r.Sample.Source.Read.PairByName)
	}
	if err != nil {
		return err
	}
	rows, want, kept := d.Len(), r.Sample.Data.Len(), r.Sample.Preparation.Rows
	if rows != want && len(kept) > 0 && rows > slices.Max(kept) {
		d = d.Subset(kept)
	} else if rows != want {
		return fmt.Errorf("%s has %d rows, but the data has %d; it needs one for each, in the same order", path, rows, want)
	}
	r.Coords = d.X
	for _, note := range d.Notes {
		r.notes = append(r.notes, note.Text)
	}
	return nil
}

func (r *Result) detail(ctx context.Context) (d details, err error) {
	if r.Embedding != nil {
		if d.Findings, err = r.Embedding.Diagnose(ctx); err != nil {
			return d, err
		}
	}
	kept, err := r.Sample.Engine.Score(ctx, r.Coords, compute.Truth{})
	if err != nil {
		return d, err
	}
	d.Scores = new(*r.Scores) // It has Q_clas and Q_reg already.
	d.Scores.Preservation = kept.Preservation
	d.scored = scoredRows(d.Scores)
	d.Detailed = true
	return d, nil
}

// bytes estimates the memory that a result holds beyond its sample's.
func (r *Result) bytes() int64 {
	const perRow = 64 // That covers the cloud, the pieces, the colours and the scores of each row.
	rows, columns := r.Coords.Dims()
	return int64(rows) * int64(perRow+16*columns)
}
