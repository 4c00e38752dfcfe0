package workspace

import (
	"context"
	"encoding/csv"
	"io"
	"math"
	"strconv"

	"github.com/unroll-app/unroll/compute"
)

// Scores remembers how each view did at each level. A score is a stage of its own in the cache, and outlasts its result.
type Scores struct {
	cache   *compute.Cache
	history *History
	grid    *Grid
}

type scoreKey struct {
	sample compute.SampleKey
	recipe recipe
}

type score struct {
	qClas, qReg, trustworthiness, continuity, seconds float64
	// options are those that the method ran with.
	options compute.Options
}

func (s *Scores) record(by recipe, r *Result) {
	if r.Scores == nil {
		return
	}
	kept, _ := s.cache.Get(context.Background(), scoreKey{r.Sample.key, by}, func(context.Context) (any, int64, error) { return new(score), 0, nil }) // It cannot fail.
	latest := score{r.Scores.QClas, r.Scores.QReg, r.Scores.Trustworthiness, r.Scores.Continuity, math.NaN(), compute.Options{}}
	if e := r.Embedding; e != nil {
		latest.seconds = e.Elapsed.Seconds()
		latest.options = e.Options
	}
	*kept.(*score) = latest
}

func (s *Scores) find(level float64, by recipe) *score {
	found, _ := s.cache.Find(scoreKey{s.history.keyAt(level), by}).(*score)
	return found
}

// levels lists those that the scores are shown for: all, or else the only one.
func (s *Scores) levels() []float64 {
	if _, levels := s.history.setup.Levels(); len(levels) > 0 {
		return levels
	}
	return []float64{s.history.setup.Level()}
}

// keys lists the cache's keys of the scores that are shown.
func (s *Scores) keys() (keys []any) {
	for _, level := range s.levels() {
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

// Curve holds both scores at each of the levels, with NaN where they are not known yet.
type Curve struct{ QClas, QReg []float64 }

// Curve returns a view's scores under its current parameters.
func (s *Scores) Curve(v *View) Curve { return s.curve(v.recipe) }

// Floor returns the scores of the perfectly unrolled sheet.
func (s *Scores) Floor() Curve { return s.curve(recipe{origin: fromSheet}) }

func (s *Scores) curve(by recipe) (c Curve) {
	_, levels := s.history.setup.Levels()
	for _, level := range levels {
		found := s.find(level, by)
		if found == nil {
			found = &score{qClas: math.NaN(), qReg: math.NaN()}
		}
		c.QClas = append(c.QClas, found.qClas)
		c.QReg = append(c.QReg, found.qReg)
	}
	return c
}

// Table returns a function, safe on any goroutine, that writes as CSV the
// scores of every view at every level computed so far.
func (s *Scores) Table() func(io.Writer) error {
	table := [][]string{{"level", "method", "dims", "k", "radius", "sigma2", "t", "seconds", "q_clas", "q_reg", "trustworthiness", "continuity"}}
	for _, level := range s.levels() {
		for _, v := range s.grid.Views {
			found := s.find(level, v.recipe)
			if found == nil {
				continue
			}
			row := []string{cell(level, len(s.history.setup.Info().Levels) > 0), v.ID}
			for _, name := range table[0][2:7] {
				row = append(row, cell(found.options.Get(name), found.options.Get(name) != 0))
			}
			for _, value := range []float64{found.seconds, found.qClas, found.qReg, found.trustworthiness, found.continuity} {
				row = append(row, cell(value, true))
			}
			table = append(table, row)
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
