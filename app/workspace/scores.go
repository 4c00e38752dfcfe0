package workspace

import (
	"encoding/csv"
	"io"
	"math"
	"strconv"

	"github.com/unroll-app/unroll/compute"
)

// mostScores bounds the history. On reaching it, only the scores of results still in the cache are kept.
const mostScores = 10_000

// score is what is remembered of a result after the cache has dropped it.
type score struct {
	qClas, qReg, trustworthiness, continuity float64
	options                                  compute.Options // as resolved
	seconds                                  float64
}

func scoreOf(r *Result) score {
	s := score{r.Scores.QClas, r.Scores.QReg, r.Scores.Trustworthiness, r.Scores.Continuity, compute.Options{}, math.NaN()}
	if e := r.Embedding; e != nil {
		s.options, s.seconds = e.Options, e.Elapsed.Seconds()
	}
	return s
}

func (w *Workspace) record(key resultKey, r *Result) {
	if len(w.history) >= mostScores {
		for old := range w.history {
			if s := w.cache.find(old.source); s == nil || s.results[old.recipe] == nil {
				delete(w.history, old)
			}
		}
	}
	if r.Scores != nil {
		w.history[key] = scoreOf(r)
	}
}

// Curve holds both scores at each of Levels, with NaN where they are not known yet.
type Curve struct{ QClas, QReg []float64 }

// Curve returns a view's scores under its current parameters.
func (w *Workspace) Curve(v *View) Curve { return w.curve(v.recipe) }

// Floor returns the scores of the perfectly unrolled sheet.
func (w *Workspace) Floor() Curve { return w.curve(recipe{origin: fromSheet}) }

func (w *Workspace) curve(r recipe) (c Curve) {
	for _, level := range w.Levels() {
		s, ok := w.history[resultKey{w.key.at(level), r}]
		if !ok {
			s.qClas, s.qReg = math.NaN(), math.NaN()
		}
		c.QClas, c.QReg = append(c.QClas, s.qClas), append(c.QReg, s.qReg)
	}
	return c
}

// ScoreTable returns a function, safe on any goroutine, that writes as CSV the
// scores of every view at every level computed so far.
func (w *Workspace) ScoreTable() func(io.Writer) error {
	table := [][]string{{"level", "method", "dims", "k", "radius", "sigma2", "t", "seconds", "q_clas", "q_reg", "trustworthiness", "continuity"}}
	levels := w.Levels()
	if len(levels) == 0 {
		levels = []float64{w.Level()}
	}
	for _, level := range levels {
		for _, v := range w.Views {
			s, ok := w.history[resultKey{w.key.at(level), v.recipe}]
			if !ok {
				continue
			}
			row := []string{cell(level, len(w.Info().Levels) > 0), v.ID}
			for _, name := range table[0][2:7] {
				row = append(row, cell(s.options.Get(name), s.options.Get(name) != 0))
			}
			for _, value := range []float64{s.seconds, s.qClas, s.qReg, s.trustworthiness, s.continuity} {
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
