package report

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"io"
	"math"
	"strconv"

	"github.com/unroll-app/unroll/app/study"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/render/figure"
)

// Page is the name of the report in a study's folder.
const Page = "report.html"

// resultNames lists all files that a study can have beside its records, in the order of writing.
func resultNames() []string {
	names := []string{"tuning.csv", "trials.csv", "results.csv", "verdicts.csv", "limits.csv"}
	for _, v := range compute.Variants() {
		e := study.Experiment{Variant: string(v.Variant)}
		names = append(names, figureName(e, figure.PNG), figureName(e, figure.SVG))
	}
	return append(names, Page)
}

func figureName(e study.Experiment, format figure.Format) string {
	return e.Variant + "." + string(format)
}

// results makes the contents of those files for a complete study.
func results(ctx context.Context, s *study.Study) (map[string][]byte, error) {
	writers := map[string]func(io.Writer) error{
		"trials.csv":  table(trialRows(s)),
		"results.csv": table(resultRows(s)),
		Page:          func(w io.Writer) error { return writePage(w, s) },
	}
	if s.Data == nil {
		writers["tuning.csv"] = table(tuningRows(s))
		writers["verdicts.csv"] = table(verdictRows(s))
	} else {
		writers["limits.csv"] = table(limitRows(s))
	}
	for _, e := range s.Experiments {
		for _, format := range []figure.Format{figure.PNG, figure.SVG} {
			writers[figureName(e, format)] = func(w io.Writer) error { return comparison(s, e).Write(w, format) }
		}
	}
	files := map[string][]byte{}
	for name, write := range writers {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		var contents bytes.Buffer
		if err := write(&contents); err != nil {
			return nil, err
		}
		files[name] = contents.Bytes()
	}
	return files, nil
}

func table(rows [][]string) func(io.Writer) error {
	return func(w io.Writer) error { return csv.NewWriter(w).WriteAll(rows) }
}

// points lists all results, by experiment, level, method and measure.
func points(s *study.Study) (all []study.Point) {
	for _, e := range s.Experiments {
		for _, level := range e.Levels {
			for _, curve := range s.Curves() {
				for _, m := range s.Measures() {
					all = append(all, s.Point(e.Variant, level, curve, m))
				}
			}
		}
	}
	return all
}

func pointCells(p study.Point, more ...string) []string {
	return append([]string{p.Variant, number(p.Level), p.Method, p.Measure.String(), p.Parameters()}, more...)
}

func resultRows(s *study.Study) [][]string {
	rows := [][]string{{"variant", "level", "method", "measure", "parameters", "mean", "stderr", "trials"}}
	for _, p := range points(s) {
		rows = append(rows, pointCells(p, number(p.Mean), number(p.StdErr), strconv.Itoa(len(p.Trials))))
	}
	return rows
}

func trialRows(s *study.Study) [][]string {
	rows := [][]string{{"variant", "level", "method", "measure", "parameters", "trial", "seed", "value", "status", "pieces", "backend", "error"}}
	for _, p := range points(s) {
		for _, t := range p.Trials {
			cells := pointCells(p, strconv.Itoa(t.Trial), seed(s, t.Sample), number(t.Scores[p.Measure]))
			cells[4] = cmp.Or(t.Used, t.Parameters())
			rows = append(rows, append(cells, statusCells(t.Fit)...))
		}
	}
	return rows
}

func tuningRows(s *study.Study) [][]string {
	rows := [][]string{{"variant", "level", "method", "parameters", "seed", "q_clas", "q_reg", "status", "pieces", "backend", "error"}}
	for _, e := range s.Experiments {
		for _, level := range e.Levels {
			sample := study.Sample{Variant: e.Variant, Level: level, Trial: study.Tuning}
			for _, f := range s.Fits(sample) {
				cells := []string{e.Variant, number(level), f.Method, f.Parameters(), seed(s, sample), number(f.Scores[study.QClas]), number(f.Scores[study.QReg])}
				rows = append(rows, append(cells, statusCells(f)...))
			}
		}
	}
	return rows
}

func verdictRows(s *study.Study) [][]string {
	rows := [][]string{{"variant", "finding", "rule", "verdict", "holds", "numbers"}}
	for _, v := range s.Verdicts() {
		for _, c := range v.Checks {
			rows = append(rows, []string{cmp.Or(v.Variant, "all"), v.Claim, v.Rule, string(v.Outcome), strconv.FormatBool(c.Holds), c.Numbers})
		}
	}
	return rows
}

func limitRows(s *study.Study) [][]string {
	rows := [][]string{{"variant", "method", "same_from", "same_to", "breaks", "sentence"}}
	for _, e := range s.Experiments {
		for _, l := range s.Limits(e) {
			rows = append(rows, []string{l.Variant, l.Method, number(l.From), number(l.To), strconv.FormatBool(l.Breaks), l.Sentence})
		}
	}
	return rows
}

func statusCells(f study.Fit) []string {
	return []string{string(f.Status), strconv.Itoa(f.Pieces), f.Backend, f.Error}
}

func seed(s *study.Study, sample study.Sample) string {
	return strconv.FormatUint(s.Seed+uint64(sample.Trial), 10)
}

// number is the shortest text that reads back as v, and empty for NaN.
func number(v float64) string {
	if math.IsNaN(v) {
		return ""
	}
	return strconv.FormatFloat(v, 'g', -1, 64)
}
