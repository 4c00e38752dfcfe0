package files

import (
	"path/filepath"

	"github.com/unroll-app/unroll/app/project"
	"github.com/unroll-app/unroll/app/widget"
)

// saveProject saves to the open project, or else asks for a name. It calls done if that succeeds.
func (m *Menu) saveProject(done func()) {
	if path := m.ws.Document.Path; path != "" {
		m.ws.Document.Save(path, done)
	} else {
		m.saveProjectAs(done)
	}
}

func (m *Menu) saveProjectAs(done func()) {
	m.picker.AskTarget(SaveRequest{Title: "Save the project", Suffix: project.Extension}, func(path string) {
		m.ws.Document.Save(path, func() {
			m.ws.Preferences.Remember(path)
			done()
		})
	})
}

// Question returns the dialog about unsaved work that waits for an answer, or nil.
func (m *Menu) Question() func() widget.Dialog {
	switch d := m.ws.Document; {
	case d.Asking():
		return m.unsavedDialog
	case d.Abandoned != nil:
		return m.recoveryDialog
	}
	return nil
}

func (m *Menu) unsavedDialog() widget.Dialog {
	d, title := m.ws.Document, "Save this work as a project?"
	if d.Path != "" {
		title = "Save the changes to " + filepath.Base(d.Path) + "?"
	}
	cancel := func() { d.Answer() }
	return widget.Dialog{
		Title: title, Close: cancel,
		Body: m.ui.Label("Otherwise the changes to the parameters, the views and the selection are lost.", widget.Wrap),
		Buttons: []widget.Button{
			{Text: "Don't save", Tip: "Go on, and lose the changes", Do: func() { d.Answer()() }},
			{Text: "Cancel", Tip: "Go back to the work as it is", Do: cancel},
			{Text: "Save", Tip: "Save the changes, and then go on", Primary: true, Do: widget.When(m.ws.Loaded(), func() { m.saveProject(d.Answer()) })},
		},
	}
}

func (m *Menu) recoveryDialog() widget.Dialog {
	d := m.ws.Document
	later := func() { d.Dismiss(false) }
	return widget.Dialog{
		Title: "Restore unsaved work?", Close: later,
		Body: m.ui.Label("A window closed with changes that had not been saved. They were last kept on "+
			d.Abandoned.Time.Format("2 January 2006 at 15:04")+".", widget.Wrap),
		Buttons: []widget.Button{
			{Text: "Discard", Tip: "Delete that work", Do: func() { d.Dismiss(true) }},
			{Text: "Not now", Tip: "Ask again at the next start", Do: later},
			{Text: "Restore", Tip: "Go on with that work", Primary: true, Do: m.ws.Recover},
		},
	}
}
