package workspace

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/app/project"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/render/scene"
)

// Sample is loaded data, with what a window adds to it. Its exported fields never change, so any goroutine may read them.
type Sample struct {
	*compute.Sample
	// Images is nil unless the rows are images.
	Images  *scene.Images
	Palette Palette

	key compute.SampleKey
	// cache holds the results, by recipe, and the rows that are placed in them.
	cache *compute.Cache
	// saved is the project that was saved on this very data, if one is open.
	saved    *project.Project
	digest   func() string
	coloring coloring
}

// largeRows is the size above which no level is computed ahead, and a picture does not wait for its neighbours kept.
const largeRows = 10_000

func (s *Sample) large() bool { return s != nil && s.Data.Len() > largeRows }

// HasTruth reports whether the rows' true coordinates are known.
func (s *Sample) HasTruth() bool { return s.Data.Truth != nil }

// HasFloor reports whether there is a perfectly unrolled sheet that is small enough to score at every level.
func (s *Sample) HasFloor() bool { return s.Data.Sheet != nil && !s.large() }

// Row returns the number by which the user knows a row: its place, from 1, in the whole data.
func (s *Sample) Row(row int) int {
	if kept := s.Preparation.Rows; len(kept) > 0 {
		row = kept[row]
	}
	return row + 1
}

// masked returns x with NaN in all but the kept rows. Nil keeps all.
func masked(x mat.Matrix, kept []int) mat.Matrix {
	if kept == nil {
		return x
	}
	return someRows{x, kept}
}

// maskedDense is masked for coordinates.
func maskedDense(x *mat.Dense, kept []int) *mat.Dense {
	if kept == nil {
		return x
	}
	return mat.DenseCopyOf(someRows{x, kept})
}

// someRows is a matrix in which all but some rows, which ascend, are missing.
type someRows struct {
	mat.Matrix
	rows []int
}

func (m someRows) At(i, j int) float64 {
	if _, kept := slices.BinarySearch(m.rows, i); !kept {
		return math.NaN()
	}
	return m.Matrix.At(i, j)
}

func (m someRows) T() mat.Matrix { return mat.Transpose{Matrix: m} }

// result returns what a recipe gave, or nil if it has not been computed. A nil sample has none.
func (s *Sample) result(r recipe) *Result {
	if s == nil {
		return nil
	}
	result, _ := s.cache.Find(r).(*Result)
	return result
}

// pinned returns the options that some asked ones came to when the open project was saved, or else the asked ones.
func (s *Sample) pinned(asked compute.Options) (compute.Options, bool) {
	if s.saved != nil && slices.Contains(s.saved.Setup.Methods, asked) {
		if used, ok := s.saved.Used[asked.Method]; ok {
			return used, true
		}
	}
	return asked, false
}

// loader turns pipelines into samples, which it keeps in the window's one cache.
type loader struct {
	compute.Runner
	pipes *pipes
	// saved is the open project, or nil, and savedKey identifies its data.
	saved    *project.Project
	savedKey compute.SampleKey
}

// sampleKey is a Sample's key in the cache. Data under a project's choices is apart from the same data without them.
type sampleKey struct {
	data  compute.SampleKey
	saved *project.Project
}

func newLoader(launch Launch) *loader {
	l := &loader{Runner: compute.Runner{Processor: launch.Processor, Cache: compute.NewCache(cmp.Or(launch.CacheBudget, compute.DefaultCacheBudget))}}
	l.pipes = cmp.Or(launch.pipes, new(pipes))
	l.Content = l.pipes.reader
	return l
}

// expect makes a project's data keep the choices that it was saved with. Nil ends that.
func (l *loader) expect(p *project.Project) {
	if l.saved = p; p != nil {
		l.savedKey = p.Setup.SampleKey()
	}
}

func (l *loader) key(data compute.SampleKey) sampleKey {
	if data == l.savedKey {
		return sampleKey{data, l.saved}
	}
	return sampleKey{data: data}
}

// find returns a sample that has been loaded, or nil.
func (l *loader) find(data compute.SampleKey) *Sample {
	s, _ := l.Cache.Find(l.key(data)).(*Sample)
	return s
}

// reinstate puts back a sample that is still shown, whose file may be gone or changed.
func (l *loader) reinstate(s *Sample) {
	l.expect(s.saved)
	_, _ = l.Cache.Get(context.Background(), l.key(s.key), func(context.Context) (any, int64, error) { return s, 0, nil }) // It cannot fail.
}

// load runs a pipeline up to its method, and makes the colours that the sample first shows in. Any goroutine may call it.
func (l *loader) load(ctx context.Context, key sampleKey, p compute.Pipeline, color string) (*Sample, error) {
	found, err := l.Cache.Get(ctx, key, func(ctx context.Context) (any, int64, error) {
		loaded, err := l.Load(ctx, p)
		if err != nil {
			return nil, 0, err
		}
		d := loaded.Data
		s := &Sample{
			Sample: loaded, Images: scene.NewImages(d.X, d.Image),
			key: key.data, cache: l.Cache.Scope(ctx),
			saved: key.saved, digest: sync.OnceValue(func() string { return project.Digest(d) }),
		}
		if s.Images != nil {
			s.Images.ByColumn = d.ImageByColumn
		}
		if at := loaded.AtLevel; s.Images != nil && at != d && at.Image == d.Image {
			s.Images = s.Images.Altered(at.X)
		}
		s.Palette.Sources, s.Palette.columns = dataColors(d)
		if source := s.Palette.Source(color); source.OfData != nil {
			s.coloring = coloring{key: colorKey{id: source.ID}, colors: source.OfData(d)}
		}
		const colorBytes = 16
		return s, colorBytes * int64(d.Len()), nil
	})
	s, _ := found.(*Sample)
	return s, err
}
