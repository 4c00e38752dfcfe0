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

// stored is what one window leaves for the next.
type stored struct {
	Dark   bool     `json:"Dark"`
	Recent []string `json:"Recent"`
}

// Preferences keeps the theme and the recent files in a file. Other windows may
// change it too, so each edit is made to what the file holds at the time.
type Preferences struct {
	Dark bool
	// Recent lists the files and projects that were last used, the latest first.
	Recent []string

	// path is empty if nothing is to be kept.
	path      string
	scheduler *Scheduler

	mu      sync.Mutex // It guards pending.
	pending []func(*stored)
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
func (p *Preferences) load() (s stored) {
	if text, err := os.ReadFile(p.path); err != nil || json.Unmarshal(text, &s) != nil {
		return stored{}
	}
	return s
}

// save makes the pending edits, in order.
func (p *Preferences) save() error {
	p.saving.Lock()
	defer p.saving.Unlock()
	p.mu.Lock()
	edits := p.pending
	p.pending = nil
	p.mu.Unlock()
	s := p.load()
	for _, edit := range edits {
		edit(&s)
	}
	if err := os.MkdirAll(filepath.Dir(p.path), 0o700); err != nil {
		return err
	}
	return output.Write(p.path, func(out io.Writer) error { return json.NewEncoder(out).Encode(s) })
}

// loadPreferences takes up the preferences, as far as the launch leaves them open.
func loadPreferences(l Launch) *Preferences {
	p := &Preferences{path: l.Preferences}
	s := p.load()
	p.Recent = s.Recent[:min(len(s.Recent), mostRecent)]
	p.Dark = l.Theme == "dark" || l.Theme == "" && s.Dark
	return p
}

func (p *Preferences) store(edit func(*stored)) {
	if p.path == "" {
		return
	}
	p.mu.Lock()
	p.pending = append(p.pending, edit)
	p.mu.Unlock()
	// A home that cannot be written is not worth a message at each file that is opened.
	start(p.scheduler, func(context.Context) (struct{}, error) { return struct{}{}, p.save() }, func(struct{}, error) {})
}

// ToggleTheme switches between light and dark, for later windows too.
func (p *Preferences) ToggleTheme() {
	dark := !p.Dark
	p.Dark = dark
	p.store(func(s *stored) { s.Dark = dark })
}

// Remember puts a path first among the recent ones.
func (p *Preferences) Remember(path string) {
	path, err := filepath.Abs(path)
	if err != nil {
		return
	}
	first := func(recent []string) []string {
		recent = slices.Insert(slices.DeleteFunc(slices.Clone(recent), func(other string) bool { return other == path }), 0, path)
		return recent[:min(len(recent), mostRecent)]
	}
	p.Recent = first(p.Recent)
	p.store(func(s *stored) { s.Recent = first(s.Recent) })
}
