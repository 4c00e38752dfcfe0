package files

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unroll-app/unroll/app/filedialog"
	"github.com/unroll-app/unroll/app/project"
	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
)

// formats are the usual names of what Unroll reads. The content decides the format, so any other file can be chosen too.
var formats = []filedialog.Type{
	{Name: "Tables", Extensions: []string{".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".colvar", ".xlsx", ".xlsm", ".parquet"}},
	{Name: "Arrays", Extensions: []string{".npy", ".npz", ".mat", ".mtx", ".h5", ".hdf5", ".idx", ".idx1-ubyte", ".idx3-ubyte"}},
	{Name: "Single cells", Extensions: []string{".h5ad", ".loom", ".h5", ".mtx"}},
	{Name: "Point clouds", Extensions: []string{".ply", ".obj", ".xyz"}},
	{Name: "Archives", Extensions: []string{".gz", ".zip"}},
}

// These filter the files that can be opened.
var (
	dataTypes        = readable(formats)
	dataProjectTypes = readable(slices.Concat([]filedialog.Type{{Name: "Unroll projects", Extensions: []string{project.Extension}}}, formats))
)

// readable puts some types between their union and the type of all files.
func readable(types []filedialog.Type) []filedialog.Type {
	var all []string
	for _, t := range types {
		all = append(all, t.Extensions...)
	}
	slices.Sort(all)
	return slices.Concat([]filedialog.Type{{Name: "All that Unroll reads", Extensions: slices.Compact(all)}}, types, []filedialog.Type{{Name: "All files"}})
}

// writable is the one filter for saving in any of some formats, among which the name decides.
func writable(extensions ...string) []filedialog.Type {
	name := strings.ToUpper(strings.ReplaceAll(strings.Join(extensions, ", "), ".", ""))
	return []filedialog.Type{{Name: name + " files", Extensions: extensions}}
}

// askOptions shows the controls for which the system's dialog has no room, and then that dialog.
func (p *Picker) askOptions(r PathRequest) {
	u := p.ui
	next := func() {
		r.Types = writable(filepath.Ext(r.Name))
		p.askSystem(r)
	}
	u.Dialog = func() widget.Dialog {
		return widget.Dialog{
			Title: r.Title, Submit: next,
			Body: widget.Stack(theme.Gap, -1, r.Options(), p.formatChoice(r.Extensions, r.Name, func(name string) { r.Name = name })),
			Buttons: []widget.Button{
				{Text: "Cancel", Tip: "Close without saving", Do: u.CloseDialog},
				{Text: r.Verb + "…", Tip: "Choose where (Enter)", Primary: true, Do: next},
			},
		}
	}
}

// askSystem covers the window while the system's dialog is open, so that what is to be saved stays as it is.
func (p *Picker) askSystem(r PathRequest) {
	type answer struct {
		path string
		err  error
	}
	choose := p.System
	request := filedialog.Request{Title: r.Title, Folder: p.Folder, Name: r.Name, Types: r.Types}
	p.waiting = workspace.Go(p.ws.Scheduler, "", func(ctx context.Context) (answer, error) {
		path, err := choose(ctx, request)
		return answer{path, err}, nil
	}, func(a answer) {
		if p.ui.Dialog = r.Back; a.err != nil {
			p.ws.Notices.Fail(fmt.Errorf("the system's file dialog failed: %w", a.err))
			p.askHere(r)
		} else if a.path != "" {
			p.accept(r, a.path, true)
		}
	})
	cancel := func() {
		p.waiting.Cancel()
		p.ui.Dialog = r.Back
	}
	p.ui.Dialog = func() widget.Dialog {
		return widget.Dialog{
			Title: r.Title, Close: cancel,
			Body: p.ui.Label("Choose a file in the system's dialog.", widget.Wrap),
			Buttons: []widget.Button{
				{Text: "Type a path instead", Tip: "Use Unroll's own dialog", Do: func() { p.askHere(r) }},
				{Text: "Cancel", Tip: "Close without choosing", Do: cancel},
			},
		}
	}
}
