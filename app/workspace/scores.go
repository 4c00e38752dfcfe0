package workspace

import (
	"context"
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/unroll-app/unroll/compute"
)

// Score holds what is known of how one picture did, with NaN for the rest.
type Score struct {
	QClas, QReg, NeighborsKept, Agreement, Trustworthiness, Continuity, Seconds float64
	// Shuffled and Stability are of a sample of the rows if the data is large. SampledKept is then what Shuffled compares with.
	Shuffled, Stability, SampledKept float64

	// options are those that the method ran with.
	options compute.Options
	// partial says that a curve's score is still to come, and failed that none will.
	partial, failed bool
}

func unknownScore() Score {
	nan := math.NaN()
	return Score{QClas: nan, QReg: nan, NeighborsKept: nan, Agreement: nan, Trustworthiness: nan, Continuity: nan, Seconds: nan,
		Shuffled: nan, Stability: nan, SampledKept: nan}
}

// Score gathers a result's scores. A nil result, like the input, has none.
func (r *Result) Score() Score {
	s := unknownScore()
	if r == nil || r.Scores == nil {
		return s
	}
	s.QClas = r.Scores.QClas
	s.QReg = r.Scores.QReg
	s.NeighborsKept = r.Scores.NeighborsKept
	s.Trustworthiness = r.Scores.Trustworthiness
	s.Continuity = r.Scores.Continuity
	s.Agreement = r.agreement
	s.partial = r.Sample.large() && !r.Sample.HasTruth() && !r.Detailed
	if e := r.Embedding; e != nil {
		s.Seconds = e.Elapsed.Seconds()
		s.options = e.Options
	}
	if t := r.Trust; t != nil {
		s.Shuffled = t.Shuffled
		if s.Stability = t.Stability; r.judgedSample != nil {
			s.SampledKept = t.Kept
		}
	}
	return s
}

// Unrolling places a picture of data with ground truth between 0, where its neighbours are on
// the same square of the checkerboard only by chance, and 1, where they are as often as in the truth.
// It is 0 too if the picture predicts the target no better than a guess of the mean, although the truth does.
func (r *Result) Unrolling() float64 {
	const chance, guess = 0.5, 0.95
	floor := 0.0 // Large data has no floor computed, and lies near this one.
	if truth := r.Sample.result(recipe{origin: fromSheet}); truth != nil {
		floor = truth.Scores.QClas
		if spread := stat.StdDev(r.Sample.Data.Target, nil); truth.Scores.QReg < spread/2 && r.Scores.QReg > guess*spread {
			return 0
		}
	}
	return (chance - r.Scores.QClas) / (chance - floor)
}

// Scores remembers how each view did at each level. A score is a stage of its own in the cache, and outlasts its result.
type Scores struct {
	cache   *compute.Cache
	history *History
	levels  *Levels
	grid    *Grid
}

type scoreKey struct {
	sample compute.SampleKey
	recipe recipe
}

func (s *Scores) record(by recipe, r *Result) {
	if r.Scores != nil {
		s.put(scoreKey{r.Sample.key, by}, r.Score())
	}
}

func (s *Scores) put(key scoreKey, score Score) {
	kept, _ := s.cache.Get(context.Background(), key, func(context.Context) (any, int64, error) { return new(Score), 0, nil }) // It cannot fail.
	*kept.(*Score) = score
}

func (s *Scores) find(level float64, by recipe) *Score {
	found, _ := s.cache.Find(scoreKey{s.history.keyAt(level), by}).(*Score)
	return found
}

// lacks reports whether a point of the curves has yet to be computed.
func (s *Scores) lacks(level float64, by recipe) bool {
	found := s.find(level, by)
	return found == nil || found.partial
}

// Complete reports whether no view's curves have a point left to compute.
func (s *Scores) Complete() bool {
	return !slices.ContainsFunc(s.levels.All(), func(level float64) bool {
		return slices.ContainsFunc(s.grid.Views, func(v *View) bool { return s.lacks(level, v.recipe) })
	})
}

// shown lists the levels that the scores are shown for: all, or else the only one.
func (s *Scores) shown() []float64 {
	if levels := s.levels.All(); len(levels) > 0 {
		return levels
	}
	return []float64{s.levels.Current()}
}

// keys lists the cache's keys of the scores that are shown.
func (s *Scores) keys() (keys []any) {
	for _, level := range s.shown() {
		sample := s.history.keyAt(level)
		keys = append(keys, scoreKey{sample, recipe{origin: fromSheet}})
		for _, v := range s.grid.Views {
			keys = append(keys, scoreKey{sample, v.recipe})
		}
	}
	return keys
}

// forget drops the scores of a file, which may have changed.
func (s *Scores) forget(path string) {
	s.cache.Drop(func(key any) bool {
		k, isScore := key.(scoreKey)
		return isScore && k.sample.Path() == path
	})
}

// Curve returns a view's scores at each of the levels, under its current parameters.
func (s *Scores) Curve(v *View) []Score { return s.curve(v.recipe) }

// Floor returns the scores of the perfectly unrolled sheet.
func (s *Scores) Floor() []Score { return s.curve(recipe{origin: fromSheet}) }

func (s *Scores) curve(by recipe) []Score {
	levels := s.levels.All()
	curve := make([]Score, len(levels))
	for i, level := range levels {
		curve[i] = unknownScore()
		if found := s.find(level, by); found != nil {
			curve[i] = *found
		}
	}
	return curve
}

// Table returns a function, safe on any goroutine, that writes as CSV the
// scores of every view at every level computed so far.
func (s *Scores) Table() func(io.Writer) error {
	table := [][]string{{"level", "method", "dims", "k", "radius", "sigma2", "t", "seconds", "q_clas", "q_reg", "trustworthiness", "continuity",
		"neighbors_kept", "agreement", "shuffled_neighbors_kept", "stability"}}
	hasLevel := len(s.history.setup.Info().Levels) > 0 || s.history.setup.Vary.Variant != ""
	for _, level := range s.shown() {
		for _, v := range s.grid.Views {
			found := s.find(level, v.recipe)
			if found == nil || found.failed {
				continue
			}
			row := []string{cell(level, hasLevel), v.ID}
			for _, name := range table[0][2:7] {
				row = append(row, cell(found.options.Get(name), found.options.Get(name) != 0))
			}
			for _, value := range []float64{found.Seconds, found.QClas, found.QReg, found.Trustworthiness, found.Continuity, found.NeighborsKept, found.Agreement} {
				row = append(row, cell(value, true))
			}
			// A sample's scores would not compare with the others in the row.
			whole := math.IsNaN(found.SampledKept)
			table = append(table, append(row, cell(found.Shuffled, whole), cell(found.Stability, whole)))
		}
	}
	return func(out io.Writer) error { return csv.NewWriter(out).WriteAll(table) }
}

func cell(value float64, known bool) string {
	if !known || math.IsNaN(value) {
		return ""
	}
	return strconv.FormatFloat(value, 'g', -1, 64)
}
