package workspace

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"time"

	"github.com/unroll-app/unroll/app/project"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/render/camera"
)

// Document knows which project is open and whether it has unsaved changes. It asks before
// those are lost, and keeps a backup of them in case the window ends with no chance to ask.
type Document struct {
	openProject
	// Abandoned is the unsaved work of an earlier window, until the user has decided about it. It may be nil.
	Abandoned *project.Backup

	scheduler *Scheduler
	work      work
	// pending is the action that waits for the user's decision about unsaved changes.
	pending func()

	backup *project.Backup // It is nil if nothing is to be kept.
	// kept is the state in the backup, or nil if there is none.
	kept *State
	// keeping says that a backup is being written, and warned that one has failed.
	keeping, warned bool
	// written is closed when the last write that was asked for has ended.
	written chan struct{}
}

// work is what a Document needs of the workspace.
type work interface {
	Loaded() bool
	State() State
	snapshot() func() (project.Project, error)
}

// openProject is where the work came from.
type openProject struct {
	// Path names the open project. It is empty if the work has never been saved.
	Path string
	// saved is the state as it was opened or last saved. Saving changes it in place, and opening replaces it.
	saved *State
	// recovered is the backup that the work came from. It stays until the work is safe elsewhere.
	recovered *project.Backup
}

func newDocument(preferences string, w *Workspace) *Document {
	d := &Document{scheduler: w.Scheduler, work: w, written: make(chan struct{})}
	close(d.written)
	if preferences != "" {
		folder := filepath.Join(filepath.Dir(preferences), "unsaved")
		d.backup = project.NewBackup(folder)
		d.Abandoned = project.AbandonedBackup(folder)
	}
	return d
}

// begin takes the present state as unchanged, and as that of the project at path, if any.
func (d *Document) begin(path string) {
	d.openProject = openProject{Path: absolute(path), saved: new(d.work.State())}
}

// Unsaved reports whether there are changes that the user may want to keep.
func (d *Document) Unsaved() bool {
	isProject := d.Path != ""
	return d.recovered != nil || d.saved != nil && !reflect.DeepEqual(essence(d.work.State(), isProject), essence(*d.saved, isProject))
}

// essence leaves out of a state what changes by merely looking at it. Outside a project, that is the whole look and the levels.
func essence(s State, isProject bool) State {
	if s.Look.Finding != "" || len(s.Selection) == 0 {
		s.Selection = nil // A highlighted finding selects its own rows.
	}
	if !isProject {
		s.Setup.Vary = compute.Variation{}
		s.Setup.Pipeline = s.Setup.At(0)
		s.Look = Look{}
	}
	s.Look = s.Look.Clone()
	s.Look.Finding, s.Look.Focus, s.Look.Page = "", "", ""
	maps.DeleteFunc(s.Look.Cameras, func(_ string, c camera.Camera) bool { return c == camera.Camera{} })
	maps.DeleteFunc(s.Look.Axes, func(_ string, axes []int) bool { return len(axes) == 0 })
	return s
}

// Confirm runs an action that would lose unsaved changes: at once if there are none, and otherwise after Answer.
func (d *Document) Confirm(action func()) {
	if d.pending = action; !d.Unsaved() {
		d.Answer()()
	}
}

// Asking reports whether an action waits for the user's decision about unsaved changes.
func (d *Document) Asking() bool { return d.pending != nil }

// Answer ends the question, and returns the action that waited, for the caller to run now, after saving, or never.
func (d *Document) Answer() (action func()) {
	action, d.pending = d.pending, nil
	return action
}

// Discard gives up the unsaved changes of a window that is closing.
func (d *Document) Discard() {
	d.recovered.Remove()
	d.begin("")
}

// Dismiss ends the offer of the Abandoned work, and deletes it or leaves it for the next window.
func (d *Document) Dismiss(remove bool) {
	if remove {
		d.Abandoned.Remove()
	}
	d.Abandoned.Release()
	d.Abandoned = nil
}

// Save writes the project to path in the background, and makes that the open
// project. If that succeeds, it calls done. The data must be Loaded.
func (d *Document) Save(path string, done func()) {
	from, state, snapshot := d.openProject, d.work.State(), d.work.snapshot()
	write := d.inTurn(func() error {
		p, err := snapshot()
		if err != nil {
			return err
		}
		return p.Write(path)
	})
	Go(d.scheduler, "Saving "+filepath.Base(path), func(context.Context) (any, error) { return nil, write() }, func(any) {
		from.recovered.Remove()
		if *from.saved = state; d.saved == from.saved { // Otherwise other data has been opened meanwhile.
			d.openProject = openProject{Path: path, saved: d.saved}
		}
		d.scheduler.notices.Say("Saved " + path)
		done()
	})
}

// inTurn returns a function, to be called once on any goroutine, that
// writes after all earlier ones. So an older state never replaces a newer one.
func (d *Document) inTurn(write func() error) func() error {
	earlier, own := d.written, make(chan struct{})
	d.written = own
	return func() error {
		defer close(own)
		<-earlier
		return write()
	}
}

// backupPause is the least time between two backups. Slow ones wait longer, so that they take at most a tenth of the time.
const backupPause = 300 * time.Millisecond

// KeepBackup brings the backup up to date in the background. The window calls it after each frame.
func (d *Document) KeepBackup() {
	if d.keeping {
		return
	}
	update := d.backupUpdate()
	if d.keeping = update != nil; !d.keeping {
		return
	}
	start(d.scheduler, func(ctx context.Context) (any, error) {
		began := time.Now()
		err := update()
		select {
		case <-time.After(max(backupPause, 9*time.Since(began))):
		case <-ctx.Done():
		}
		return nil, err
	}, func(_ any, err error) {
		if d.keeping = false; err != nil && !d.warned {
			d.warned = true
			d.scheduler.notices.Fail(fmt.Errorf("unsaved changes cannot be backed up: %w", err))
		}
	})
}

// backupUpdate returns the write that the backup needs, or nil.
func (d *Document) backupUpdate() func() error {
	from, state := d.openProject, d.work.State()
	switch unsaved := d.Unsaved(); {
	case d.backup == nil, !unsaved && d.kept == nil:
		return nil
	case !d.work.Loaded():
		return nil // If the data fails to load, the work in the backup comes back.
	case !unsaved:
		d.kept = nil
		return d.inTurn(func() error {
			d.backup.Remove()
			return nil
		})
	case d.kept != nil && reflect.DeepEqual(*d.kept, state):
		return nil
	}
	d.kept = &state
	snapshot := d.work.snapshot()
	return d.inTurn(func() error {
		p, err := snapshot()
		if p.Origin = from.Path; err == nil {
			err = d.backup.Write(p)
		}
		if err == nil {
			from.recovered.Remove()
		}
		return err
	})
}

// close leaves a backup only if there are unsaved changes.
func (d *Document) close() {
	if update := d.backupUpdate(); update != nil {
		_ = update() // Nobody is left to tell.
	}
	if <-d.written; !d.Unsaved() {
		d.backup.Remove()
	}
	d.backup.Release()
	d.recovered.Release()
	d.Abandoned.Release()
}
