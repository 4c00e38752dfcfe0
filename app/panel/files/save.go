package files

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/output"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
)

// Writer writes a file's contents. It runs off the frame loop.
type Writer func(ctx context.Context, out io.Writer) error

// SaveRequest is an export.
type SaveRequest struct {
	Title      string
	Suffix     string               // It ends the suggested name, such as "-scores.csv".
	Extensions []string             // The user chooses among these, if there are any.
	Options    func() layout.Widget // It adds further controls, unless it is nil.
	// Prepare runs on the frame loop once the path is settled, and copies what the writer needs.
	Prepare func(path string) Writer
}

// Save asks where, and writes in the background: whole or not at all.
func (p *Picker) Save(r SaveRequest) { p.AskTarget(r, func(path string) { p.write(r, path) }) }

// AskTarget asks where to save, and asks again before replacing a file.
func (p *Picker) AskTarget(r SaveRequest, write func(path string)) {
	name := p.ws.History.Setup().Info().Name
	if path := p.ws.History.Setup().Source.Path; path != "" {
		name = strings.TrimLeft(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), "-")
	}
	extension := filepath.Ext(r.Suffix)
	// mayReplace says that the user has agreed to replace the file of exactly that name.
	accept := func(path string, mayReplace bool) {
		if filepath.Ext(path) == "" {
			path += extension
			mayReplace = false
		}
		if err := output.Protect(path, p.ws.History.Setup().Files()...); err != nil {
			p.ws.Notices.Fail(err)
		} else if _, err := os.Lstat(path); err == nil && !mayReplace {
			p.confirmReplace(path, func() { write(path) })
		} else {
			write(path)
		}
	}
	others := slices.DeleteFunc(slices.Clone(r.Extensions), func(other string) bool { return other == extension })
	p.Ask(PathRequest{
		Title: r.Title, Verb: "Save", Name: strings.TrimLeft(name+r.Suffix, "-"),
		Types: writable(slices.Insert(others, 0, extension)...), Extensions: r.Extensions, Options: r.Options,
		Accept:  func(path string) { accept(path, false) },
		replace: func(path string) { accept(path, true) },
	})
}

func (p *Picker) confirmReplace(path string, replace func()) {
	p.ui.Dialog = func() widget.Dialog {
		return widget.Dialog{
			Title: "Replace " + filepath.Base(path) + "?",
			Body:  p.ui.Label(path+" exists already. Its contents will be lost.", widget.Wrap),
			Buttons: []widget.Button{
				{Text: "Cancel", Tip: "Keep the file as it is", Do: p.ui.CloseDialog},
				{Text: "Replace", Tip: "Write over the file", Primary: true, Do: func() {
					p.ui.CloseDialog()
					replace()
				}},
			},
		}
	}
}

func (p *Picker) write(r SaveRequest, path string) {
	write := r.Prepare(path)
	workspace.Go(p.ws.Scheduler, "Saving "+filepath.Base(path), func(ctx context.Context) (string, error) {
		return path, output.Write(path, func(out io.Writer) error {
			if err := write(ctx, out); err != nil {
				return err
			}
			return ctx.Err()
		})
	}, func(path string) {
		p.ws.Notices.Say("Saved " + path)
	})
}

// Plain is the Prepare of a writer that already has all it needs.
func Plain(write func(io.Writer) error) func(string) Writer {
	return func(string) Writer { return func(_ context.Context, out io.Writer) error { return write(out) } }
}
