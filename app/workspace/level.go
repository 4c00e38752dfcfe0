package workspace

import (
	"slices"
	"time"

	"github.com/unroll-app/unroll/compute/dataset"
)

// dwell is how long playing rests on each level.
const dwell = 900 * time.Millisecond

// player is the state of stepping through levels.
type player struct {
	playing  bool
	due      time.Time // of the next step; zero until the level is ready
	backward bool      // the direction of the last step
	stepped  bool      // the last change was of the level alone
	sweep    []float64 // the levels that a sweep has yet to reach
}

// Info describes the built-in data set that is open. It is zero for a file.
func (w *Workspace) Info() dataset.Info {
	info, _ := dataset.Lookup(w.setup.Source.Spec.Name)
	return info
}

// Level is the current level.
func (w *Workspace) Level() float64 { return w.setup.Source.Spec.Level }

// Levels lists the levels that can be stepped through, with the current one. It is empty if there are none.
func (w *Workspace) Levels() []float64 {
	levels := w.Info().Levels
	if len(levels) == 0 || len(w.setup.Source.Rows) > 0 {
		return nil
	}
	if i, found := slices.BinarySearch(levels, w.Level()); !found {
		return slices.Insert(levels, i, w.Level())
	}
	return levels
}

// SetLevel goes to a level.
func (w *Workspace) SetLevel(level float64) {
	w.player.backward, w.player.due = level < w.Level(), time.Time{}
	w.Change(func(s *Setup) { s.Source.Spec.Level = level })
}

// Beside returns the level that lies some steps from the current one, if there is one.
func (w *Workspace) Beside(steps int) (level float64, ok bool) {
	levels := w.Levels()
	if i := slices.Index(levels, w.Level()) + steps; i >= 0 && i < len(levels) {
		return levels[i], true
	}
	return 0, false
}

// Step moves some levels up, or down if negative, if there is such a level.
func (w *Workspace) Step(steps int) {
	if level, ok := w.Beside(steps); ok {
		w.SetLevel(level)
	}
}

// SetSize changes the number of rows of a built-in data set.
func (w *Workspace) SetSize(n int) {
	if w.setup.Source.Spec.Name == sizedByLevel {
		w.SetLevel(float64(n))
		return
	}
	w.Change(func(s *Setup) { s.Source.Spec.N = n })
}

// Size is the number of rows asked of a built-in data set.
func (w *Workspace) Size() int {
	switch spec := w.setup.Source.Spec; {
	case spec.Name == sizedByLevel:
		return int(spec.Level)
	case spec.N > 0:
		return spec.N
	}
	return w.Info().DefaultN
}

// Playing reports whether the levels step by themselves, and when the next step is due if that is known.
func (w *Workspace) Playing() (playing bool, due time.Time) { return w.player.playing, w.player.due }

// Play starts or stops stepping through the levels. From the last level it starts again at the first.
func (w *Workspace) Play(on bool) {
	levels := w.Levels()
	w.player.playing, w.player.due = on && len(levels) > 0, w.now
	if _, ok := w.Beside(1); w.player.playing && !ok {
		w.SetLevel(levels[0])
	}
	w.play()
}

func (w *Workspace) play() {
	p := &w.player
	if !p.playing {
		return
	}
	if w.Ready() && !p.due.IsZero() && !w.now.Before(p.due) {
		w.Step(1)
	}
	if !w.Ready() {
		p.due = time.Time{}
	} else if _, p.playing = w.Beside(1); p.due.IsZero() {
		p.due = w.now.Add(dwell)
	}
}

// Sweep computes all levels in the background, which completes the curves.
func (w *Workspace) Sweep(on bool) {
	if w.player.sweep = nil; on {
		w.player.sweep = w.Levels()
	}
	w.reconcile()
}

// Sweeping reports whether a sweep is under way.
func (w *Workspace) Sweeping() bool { return len(w.player.sweep) > 0 }

// adjacentLevels lists the levels worth computing while idle, the likelier first.
func (w *Workspace) adjacentLevels() (levels []float64) {
	if w.Large() || w.setup.Timed {
		return nil
	}
	for _, steps := range []int{1, -1} {
		if level, ok := w.Beside(steps); ok {
			levels = append(levels, level)
		}
	}
	if w.player.backward {
		slices.Reverse(levels)
	}
	return levels
}
