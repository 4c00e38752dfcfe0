package export

import (
	"context"
	"io"
	"slices"

	"gioui.org/io/key"

	"github.com/unroll-app/unroll/app/panel/command"
	"github.com/unroll-app/unroll/app/panel/files"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute/dataset"
)

// TableCommands lists the exports as CSV.
func (x *Menu) TableCommands() []command.Command {
	ws := x.ws
	embeddings := slices.DeleteFunc(x.finished(), func(v *workspace.View) bool { return v == ws.Grid.Input })
	placed := slices.DeleteFunc(x.finished(), func(v *workspace.View) bool {
		p := v.Placement
		return v == x.ws.Grid.Input || p == nil || p.Err != nil
	})
	return []command.Command{
		{ID: "export-data-csv", Menu: command.Export, Title: "Data as CSV…", Tip: "Save the features and labels that are embedded, at the present level", Do: widget.When(ws.Sample != nil, x.exportData)},
		{ID: "export-embedding-csv", Menu: command.Export, Title: "Embedding as CSV…", Tip: "Save one method's coordinates, with the labels", Key: "E",
			Modifiers: key.ModShortcut | key.ModShift, Do: widget.When(len(embeddings) > 0, func() { x.exportEmbedding(embeddings) })},
		{ID: "export-scores-csv", Menu: command.Export, Title: "Scores as CSV…", Tip: "Save every method's scores at each level computed so far",
			Do: widget.When(len(embeddings) > 0, x.exportScores)},
		{ID: "export-new-rows-csv", Menu: command.Export, Title: "New rows as CSV…", Tip: "Save where one method placed the second file's rows",
			Do: widget.When(len(placed) > 0, func() { x.exportPlaced(placed) })},
	}
}

func (x *Menu) exportData() {
	x.picker.Save(files.SaveRequest{Title: "Export the data as CSV", Suffix: "-data.csv", Prepare: files.Plain(x.ws.Sample.WriteCSV)})
}

func (x *Menu) exportEmbedding(views []*workspace.View) {
	choice, chosen := x.viewChoice(views)
	x.picker.Save(files.SaveRequest{Title: "Export an embedding as CSV", Suffix: "-embedding.csv", Options: choice, Prepare: func(string) files.Writer {
		r := chosen().Result
		root, hasRoot := x.ws.Pseudotime.Root(chosen())
		return func(ctx context.Context, out io.Writer) error {
			if !hasRoot {
				return r.Sample.WriteEmbedding(out, r.Coords)
			}
			times, err := r.Embedding.Pseudotime(ctx, root)
			if err != nil {
				return err
			}
			return r.Sample.WriteEmbedding(out, r.Coords, dataset.Column{Name: "pseudotime", Numbers: times})
		}
	}})
}

func (x *Menu) exportScores() {
	x.picker.Save(files.SaveRequest{Title: "Export the scores as CSV", Suffix: "-scores.csv", Prepare: func(string) files.Writer {
		write := x.ws.Scores.Table()
		return func(_ context.Context, out io.Writer) error { return write(out) }
	}})
}

func (x *Menu) exportPlaced(views []*workspace.View) {
	placements := map[*workspace.View]*workspace.Placement{}
	for _, v := range views {
		placements[v] = v.Placement
	}
	choice, chosen := x.viewChoice(views)
	x.picker.Save(files.SaveRequest{Title: "Export the new rows as CSV", Suffix: "-placed.csv", Options: choice, Prepare: func(string) files.Writer {
		p := placements[chosen()]
		return func(_ context.Context, out io.Writer) error { return p.Data.WriteEmbedding(out, p.Coords) }
	}})
}
