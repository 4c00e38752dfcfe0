package cli

import (
	"time"

	"github.com/unroll-app/unroll/compute"
)

// embedReport is the file of --report. Its rows count from 1.
type embedReport struct {
	Method        compute.Method  `json:"method"`
	Rows          int             `json:"rows"`
	Features      []string        `json:"features"`
	Standardized  bool            `json:"standardized"`
	Preparation   stepsReport     `json:"preparation,omitzero"`
	Vary          compute.Variant `json:"vary,omitempty"`
	Level         *float64        `json:"level,omitempty"`
	Notes         []string        `json:"notes,omitempty"`
	Parameters    map[string]any  `json:"parameters"`
	Approximation string          `json:"approximation,omitempty"`
	Recall        float64         `json:"recall,omitempty"`
	Backend       string          `json:"backend"`
	Seconds       float64         `json:"seconds"`
	Eigenvalues   []float64       `json:"eigenvalues"`
	Residual      *float64        `json:"residual"`
	Converged     bool            `json:"converged"`
	Pieces        int             `json:"pieces"`
	Removed       [][2]int        `json:"removed_edges,omitempty"`
	Scores        scoresReport    `json:"scores"`
	Findings      []findingReport `json:"findings"`
}

// stepsReport names the steps that took effect, as their flags do.
type stepsReport struct {
	Normalize bool     `json:"normalize,omitempty"`
	Log       bool     `json:"log,omitempty"`
	Variable  int      `json:"variable,omitempty"`
	Periodic  []string `json:"periodic,omitempty"`
	PCA       int      `json:"pca,omitempty"`
}

type findingReport struct {
	Kind    string   `json:"kind"`
	Message string   `json:"message"`
	Rows    []int    `json:"rows"`
	Edges   [][2]int `json:"edges,omitempty"`
	// Remedy maps the name of a flag to its value.
	Remedy map[string]float64 `json:"remedy,omitempty"`
	// Trial holds the trustworthiness "before" and "after" the remedy was tried.
	Trial map[string]float64 `json:"trial,omitempty"`
}

func newEmbedReport(sample *compute.Sample, e *compute.Embedding, elapsed time.Duration, scores scoresReport, findings []compute.Finding) embedReport {
	d := sample.Data
	r := embedReport{
		Method: e.Options.Method, Rows: sample.Len(), Features: d.Features, Standardized: d.Standardized, Notes: spellNotes(sample.Notes()),
		Parameters: parameters(e.Options), Approximation: e.Approximation, Recall: e.Recall, Backend: e.Backend, Seconds: elapsed.Seconds(),
		Eigenvalues: e.Eigenvalues, Residual: finite(e.Residual), Converged: e.Converged, Pieces: e.Pieces,
		Removed: edgesFromOne(e.Removed), Scores: scores, Findings: []findingReport{},
	}
	if sample.Vary.Variant != "" {
		r.Vary, r.Level = sample.Vary.Variant, &sample.Vary.Level
	}
	p := sample.Steps()
	r.Preparation = stepsReport{Normalize: p.Normalize, Log: p.Log, Variable: p.Variable, Periodic: p.Periodic, PCA: p.PCA}
	for _, f := range findings {
		entry := findingReport{Kind: string(f.Kind), Message: withRemedy(f.Message, f.Remedy), Rows: make([]int, len(f.Rows)), Edges: edgesFromOne(f.Edges)}
		for i, row := range f.Rows {
			entry.Rows[i] = row + 1
		}
		if f.Remedy != nil {
			entry.Remedy = map[string]float64{f.Remedy.Param: f.Remedy.Value}
			entry.Trial = map[string]float64{"before": f.Remedy.Before, "after": f.Remedy.After}
		}
		r.Findings = append(r.Findings, entry)
	}
	return r
}

// parameters maps the name of each parameter that is set to its value.
func parameters(o compute.Options) map[string]any {
	set := map[string]any{}
	for _, p := range compute.Parameters() {
		switch value := o.Get(p.Name); {
		case value == 0:
		case p.Switch:
			set[p.Name] = true
		case p.Choices != nil:
			set[p.Name] = p.Choice(value)
		default:
			set[p.Name] = value
		}
	}
	if o.Seed != 0 {
		set["seed"] = compute.Pipeline{Options: o}.Seed()
	}
	return set
}

func edgesFromOne(edges [][2]int) (counted [][2]int) {
	for _, e := range edges {
		counted = append(counted, [2]int{e[0] + 1, e[1] + 1})
	}
	return counted
}
