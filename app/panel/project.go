package panel

import (
	"path/filepath"

	"github.com/unroll-app/unroll/app/project"
	"github.com/unroll-app/unroll/app/widget"
)

// saveProject saves to the open project, or else asks for a name. It calls done if that succeeds.
func (w *Window) saveProject(done func()) {
	if path := w.ws.Document.Path; path != "" {
		w.ws.Document.Save(path, done)
	} else {
		w.saveProjectAs(done)
	}
}

func (w *Window) saveProjectAs(done func()) {
	w.askTarget(saveRequest{title: "Save the project", suffix: project.Extension}, func(path string) {
		w.ws.Document.Save(path, func() {
			w.ws.Preferences.Remember(path)
			done()
		})
	})
}

// covered reports whether a dialog covers the window.
func (w *Window) covered() bool {
	return w.dialog != nil || w.ws.Document.Asking() || w.ws.Document.Abandoned != nil
}

// topDialog returns the one that covers the window. Questions about unsaved work come before any other.
func (w *Window) topDialog() widget.Dialog {
	switch d := w.ws.Document; {
	case d.Asking():
		return w.unsavedDialog()
	case d.Abandoned != nil:
		return w.recoveryDialog()
	}
	return w.dialog()
}

func (w *Window) unsavedDialog() widget.Dialog {
	d, title := w.ws.Document, "Save this work as a project?"
	if d.Path != "" {
		title = "Save the changes to " + filepath.Base(d.Path) + "?"
	}
	cancel := func() { d.Answer() }
	return widget.Dialog{
		Title: title, Close: cancel,
		Body: w.ui.Label("Otherwise the changes to the parameters, the views and the selection are lost.", widget.Wrap),
		Buttons: []widget.Button{
			{Text: "Don't save", Tip: "Go on, and lose the changes", Do: func() { d.Answer()() }},
			{Text: "Cancel", Tip: "Go back to the work as it is", Do: cancel},
			{Text: "Save", Tip: "Save the changes, and then go on", Primary: true, Do: when(w.ws.Loaded(), func() { w.saveProject(d.Answer()) })},
		},
	}
}

func (w *Window) recoveryDialog() widget.Dialog {
	d := w.ws.Document
	later := func() { d.Dismiss(false) }
	return widget.Dialog{
		Title: "Restore unsaved work?", Close: later,
		Body: w.ui.Label("A window closed with changes that had not been saved. They were last kept on "+
			d.Abandoned.Time.Format("2 January 2006 at 15:04")+".", widget.Wrap),
		Buttons: []widget.Button{
			{Text: "Discard", Tip: "Delete that work", Do: func() { d.Dismiss(true) }},
			{Text: "Not now", Tip: "Ask again at the next start", Do: later},
			{Text: "Restore", Tip: "Go on with that work", Primary: true, Do: w.ws.Recover},
		},
	}
}
