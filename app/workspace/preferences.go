package workspace

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/unroll-app/unroll/app/output"
)

const (
	mostRecent = 8
	storeDelay = 200 * time.Millisecond
)

// stored is what one window leaves for the next.
type stored struct {
	Dark bool `json:"Dark"`
	// Recent lists the files and projects that were last used, the latest first.
	Recent []string `json:"Recent"`
	// Zoom is the interface's size, in percent of the system's.
	Zoom   int        `json:"Zoom,omitzero"`
	Window WindowSize `json:"Window,omitzero"`
	// KnowsTour says that the tour has been taken or declined.
	KnowsTour bool `json:"KnowsTour,omitzero"`
}

// WindowSize is the size of a window's contents in dp, when it is neither maximised nor on full screen.
type WindowSize struct {
	Width     int  `json:"Width"`
	Height    int  `json:"Height"`
	Maximized bool `json:"Maximized,omitzero"`
}

// Preferences keeps in a file what outlasts a window. Other windows may
// change it too, so each edit is made to what the file holds at the time.
type Preferences struct {
	stored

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
	p.stored = p.load()
	p.Recent = p.Recent[:min(len(p.Recent), mostRecent)]
	p.Dark = l.Theme == "dark" || l.Theme == "" && p.Dark
	p.Zoom = cmp.Or(p.Zoom, 100)
	p.Window.Width = cmp.Or(p.Window.Width, 1280)
	p.Window.Height = cmp.Or(p.Window.Height, 720)
	return p
}

// store makes an edit in the background. Edits that come close together, as a drag's do, share one write.
func (p *Preferences) store(edit func(*stored)) {
	if p.path == "" {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.pending = append(p.pending, edit); len(p.pending) > 1 {
		return
	}
	// A home that cannot be written is not worth a message at each file that is opened.
	start(p.scheduler, func(ctx context.Context) (struct{}, error) {
		select {
		case <-time.After(storeDelay):
		case <-ctx.Done():
		}
		return struct{}{}, p.save()
	}, func(struct{}, error) {})
}

// SetZoom sizes the interface, for later windows too.
func (p *Preferences) SetZoom(percent int) {
	p.Zoom = percent
	p.store(func(s *stored) { s.Zoom = percent })
}

// SetWindow notes the size that later windows open at.
func (p *Preferences) SetWindow(size WindowSize) {
	if size != p.Window {
		p.Window = size
		p.store(func(s *stored) { s.Window = size })
	}
}

// DismissTour ends the offer of the tour for good.
func (p *Preferences) DismissTour() {
	p.KnowsTour = true
	p.store(func(s *stored) { s.KnowsTour = true })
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
