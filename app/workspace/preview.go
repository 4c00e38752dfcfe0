package workspace

import (
	"context"
	"encoding/json"
	"image"
	"os"

	"github.com/unroll-app/unroll/compute/dataset"
)

// Preview is a file whose roles the user is choosing, before it is embedded.
type Preview struct {
	// Source is the file and the choices so far. Replace its slices; never edit them.
	Source Source

	outcome Derived[string, Outcome]
}

// Outcome is what a preview's choices come to.
type Outcome struct {
	Table    *dataset.Table   // nil if the file cannot be read
	Examples [][]string       // the table's first rows
	Roles    []dataset.Role   // nil if the choices name a column that is not there
	Data     *dataset.Dataset // nil if there is an Err
	Err      error

	cells string // the choices that Table was read with
}

// Outcome follows the choices in the background. Until it is ready it returns the last one.
func (p *Preview) Outcome(w *Workspace) (outcome Outcome, ready bool) {
	source, last := p.Source, p.outcome.Last()
	outcome, ready, err := p.outcome.Get(w, source.key().read, func(ctx context.Context) (Outcome, error) {
		return w.pipes.preview(ctx, source, last), nil
	})
	if err != nil {
		return Outcome{Err: err}, true
	}
	return outcome, ready
}

func (p *pipes) preview(ctx context.Context, s Source, last Outcome) Outcome {
	const examples = 4
	o := Outcome{Table: last.Table, Examples: last.Examples, cells: cellChoices(s)}
	if o.Table == nil || o.cells != last.cells {
		var err error
		if o.Table, err = p.table(ctx, s); err != nil {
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
func cellChoices(s Source) string {
	r := s.Read
	if info, err := os.Stat(s.Path); err != nil || !info.IsDir() {
		r.Image = image.Point{}
	}
	text, _ := json.Marshal([]any{r.Header, r.Sheet, r.Transpose, r.Distances, r.LabelFile, r.Image}) // Plain data always encodes.
	return string(text)
}

// Accept embeds a preview's file with its choices. If that file is open already, the methods keep their parameters.
func (w *Workspace) Accept(p *Preview) {
	next := p.Source
	if next.Path != w.setup.Source.Path {
		w.Open(next)
		return
	}
	w.Change(func(s *Setup) {
		if !next.key().sameRows(w.key) {
			next.Rows, s.Embeddings = nil, nil
		}
		s.Source = next
	})
}

// RefusedError says that a file could not be opened as asked. Other roles for its columns may help.
type RefusedError struct {
	Source Source
	error
}

func (e *RefusedError) Unwrap() error { return e.error }
