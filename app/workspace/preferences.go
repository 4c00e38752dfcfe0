package workspace

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/unroll-app/unroll/app/output"
)

const mostRecent = 8

// preferences is what one window leaves for the next.
type preferences struct {
	Dark   bool
	Recent []string // the latest first
}

// memory is the file of preferences. Other windows may change it too, so each
// edit is made to what the file holds at the time.
type memory struct {
	path   string // empty if nothing is to be kept
	recent []string

	mu      sync.Mutex // guards pending
	pending []func(*preferences)
	saving  sync.Mutex
}

// PreferencesPath is where this user's preferences are kept, or empty if there is no such place.
func PreferencesPath() string {
	folder, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(folder, "unroll", "preferences.json")
}

// load gives the defaults if the file is absent or damaged.
func (m *memory) load() (p preferences) {
	if text, err := os.ReadFile(m.path); err != nil || json.Unmarshal(text, &p) != nil {
		return preferences{}
	}
	return p
}

// save makes the pending edits, in order.
func (m *memory) save() error {
	m.saving.Lock()
	defer m.saving.Unlock()
	m.mu.Lock()
	edits := m.pending
	m.pending = nil
	m.mu.Unlock()
	p := m.load()
	for _, edit := range edits {
		edit(&p)
	}
	if err := os.MkdirAll(filepath.Dir(m.path), 0o700); err != nil {
		return err
	}
	return output.Write(m.path, func(out io.Writer) error { return json.NewEncoder(out).Encode(p) })
}

// recall takes up the preferences, as far as the launch leaves them open.
func (w *Workspace) recall(l Launch) {
	w.memory.path = l.Preferences
	p := w.memory.load()
	w.memory.recent, w.Dark = p.Recent[:min(len(p.Recent), mostRecent)], l.Theme == "dark" || l.Theme == "" && p.Dark
}

func (w *Workspace) prefer(edit func(*preferences)) {
	m := &w.memory
	if m.path == "" {
		return
	}
	m.mu.Lock()
	m.pending = append(m.pending, edit)
	m.mu.Unlock()
	// A home that cannot be written is not worth a message at each file that is opened.
	start(w, func(context.Context) (struct{}, error) { return struct{}{}, m.save() }, func(struct{}, error) {})
}

// ToggleTheme switches between light and dark, for later windows too.
func (w *Workspace) ToggleTheme() {
	dark := !w.Dark
	w.Dark = dark
	w.prefer(func(p *preferences) { p.Dark = dark })
}

// Recent lists the files and projects that were last used, the latest first.
func (w *Workspace) Recent() []string { return w.memory.recent }

// Remember puts a path first among the recent ones, unless it is a pipe.
func (w *Workspace) Remember(path string) {
	_, isPipe := w.pipes.contents.Load(path)
	path, err := filepath.Abs(path)
	if err != nil || isPipe {
		return
	}
	first := func(recent []string) []string {
		recent = slices.Insert(slices.DeleteFunc(slices.Clone(recent), func(other string) bool { return other == path }), 0, path)
		return recent[:min(len(recent), mostRecent)]
	}
	w.memory.recent = first(w.memory.recent)
	w.prefer(func(p *preferences) { p.Recent = first(p.Recent) })
}
