package panel

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"

	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/output"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
)

// writer writes a file's contents. It runs off the frame loop.
type writer func(ctx context.Context, out io.Writer) error

// saveRequest is an export.
type saveRequest struct {
	title   string
	suffix  string               // of the suggested name, such as "-scores.csv"
	options func() layout.Widget // further controls; optional
	// prepare runs on the frame loop once the path is settled, and copies what the writer needs.
	prepare func(path string) writer
}

// save asks where, and writes in the background: whole or not at all.
func (w *Window) save(r saveRequest) { w.askTarget(r, func(path string) { w.write(r, path) }) }

// askTarget asks where to save, and asks again before replacing a file.
func (w *Window) askTarget(r saveRequest, write func(path string)) {
	name := w.ws.History.Setup().Info().Name
	if path := w.ws.History.Setup().Source.Path; path != "" {
		name = strings.TrimLeft(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), "-")
	}
	w.askPath(pathRequest{title: r.title, verb: "Save", name: strings.TrimLeft(name+r.suffix, "-"), options: r.options, accept: func(path string) {
		if filepath.Ext(path) == "" {
			path += filepath.Ext(r.suffix)
		}
		if err := output.Protect(path, w.ws.History.Setup().Files()...); err != nil {
			w.ws.Notices.Fail(err)
		} else if _, err := os.Lstat(path); err == nil {
			w.confirmReplace(path, func() { write(path) })
		} else {
			write(path)
		}
	}})
}

func (w *Window) confirmReplace(path string, replace func()) {
	w.dialog = func() widget.Dialog {
		return widget.Dialog{
			Title: "Replace " + filepath.Base(path) + "?",
			Body:  w.ui.Label(path+" exists already. Its contents will be lost.", widget.Wrap),
			Buttons: []widget.Button{
				{Text: "Cancel", Tip: "Keep the file as it is", Do: w.closeDialog},
				{Text: "Replace", Tip: "Write over the file", Primary: true, Do: func() {
					w.closeDialog()
					replace()
				}},
			},
		}
	}
}

func (w *Window) write(r saveRequest, path string) {
	write := r.prepare(path)
	workspace.Go(w.ws.Scheduler, "Saving "+filepath.Base(path), func(ctx context.Context) (string, error) {
		return path, output.Write(path, func(out io.Writer) error {
			if err := write(ctx, out); err != nil {
				return err
			}
			return ctx.Err()
		})
	}, func(path string) {
		w.ws.Notices.Say("Saved " + path)
	})
}
