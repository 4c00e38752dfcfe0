package workspace

import (
	"context"
	"encoding/json"
	"image"
	"os"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

// Preview is a file whose roles the user is choosing, before it is embedded.
type Preview struct {
	// Source is the file and the choices so far. Replace its slices; never edit them.
	Source compute.Source

	scheduler *Scheduler
	pipes     *pipes
	outcome   Derived[compute.SampleKey, Outcome]
}

// Preview begins to choose how a file is read. Nothing changes before Accept.
func (w *Workspace) Preview(source compute.Source) *Preview {
	return &Preview{Source: source, scheduler: w.Scheduler, pipes: w.loader.pipes}
}

// Outcome is what a preview's choices come to.
type Outcome struct {
	// Table is nil if the file cannot be read, and Examples are its first rows.
	Table    *dataset.Table
	Examples [][]string
	// Roles is nil if the choices name a column that is not there.
	Roles []dataset.Role
	// Data is nil if there is an Err.
	Data *dataset.Dataset
	Err  error

	// cells spells the choices that Table was read with.
	cells string
}

// Outcome follows the choices in the background. Until it is ready it returns the last one.
func (p *Preview) Outcome() (outcome Outcome, ready bool) {
	source, last := p.Source, p.outcome.Last()
	outcome, ready, err := p.outcome.Get(p.scheduler, compute.Pipeline{Source: source}.SampleKey(), func(ctx context.Context) (Outcome, error) {
		return p.pipes.preview(ctx, source, last), nil
	})
	if err != nil {
		return Outcome{Err: err}, true
	}
	return outcome, ready
}

func (p *pipes) preview(ctx context.Context, s compute.Source, last Outcome) Outcome {
	const examples = 4
	o := Outcome{Table: last.Table, Examples: last.Examples, cells: cellChoices(s)}
	if o.Table == nil || o.cells != last.cells {
		var err error
		if s.Read.Content, err = p.reader(s.Path); err == nil {
			o.Table, err = dataset.ReadTable(ctx, s.Path, s.Read)
		}
		if err != nil {
			return Outcome{Err: err}
		}
		o.Examples = nil
		for row := range min(examples, o.Table.Len()) {
			o.Examples = append(o.Examples, o.Table.Row(row))
		}
	}
	if o.Roles, o.Err = o.Table.Roles(s.Read); o.Err == nil {
		o.Data, o.Err = o.Table.Dataset(ctx, s.Read)
	}
	return o
}

// cellChoices spells the options whose change means reading the file again.
func cellChoices(s compute.Source) string {
	r := s.Read
	if info, err := os.Stat(s.Path); err != nil || !info.IsDir() {
		r.Image = image.Point{}
	}
	text, _ := json.Marshal([]any{r.Header, r.HeaderColumn, r.Decimal, r.PairByName, r.Version1, r.Sheet, r.Array, r.Transpose, r.IsSquare(), r.LabelFile, r.Image}) // Plain data always encodes.
	return string(text)
}

// Accept embeds a preview's file with its choices. If that file is open already, the methods keep their parameters.
func (w *Workspace) Accept(p *Preview) {
	if p.Source.Path != w.History.setup.Source.Path {
		w.Open(p.Source)
		return
	}
	w.History.Change(func(s *Setup) {
		s.Source = p.Source
		s.Preparation.Standardize = p.Source.Read.Standardize
		w.History.settle(s)
	})
}

// RefusedError says that a file could not be opened as asked. Other roles for its columns may help.
type RefusedError struct {
	Source compute.Source
	error
}

func (e *RefusedError) Unwrap() error { return e.error }
