package workspace

import (
	"slices"
	"time"

	"github.com/unroll-app/unroll/compute"
)

// dwell is how long playing rests on each level.
const dwell = 900 * time.Millisecond

// Levels steps, plays and sweeps through the levels of the Setup's pipeline.
type Levels struct {
	player
	history *History
	grid    *Grid
	// shown is the sample that was last loaded, if any.
	shown  **Sample
	now    *time.Time
	replan func()
}

type player struct {
	playing bool
	// due is the time of the next step. It is zero until the level is ready.
	due time.Time
	// backward is the direction of the last step.
	backward bool
	// sweeping says that the user has asked for all levels.
	sweeping bool
}

// Name says what the levels measure.
func (l *Levels) Name() string {
	name, _ := l.history.setup.Levels()
	return name
}

// All lists the levels that can be stepped through, with the current one. It leaves out those
// that the data is too small for, and is empty if there are none.
func (l *Levels) All() []float64 {
	_, levels := l.history.setup.Levels()
	variant, s := l.history.setup.Vary.Variant, *l.shown
	if variant == "" || s == nil || !s.key.SameRows(l.history.key) {
		return levels
	}
	return slices.DeleteFunc(slices.Clone(levels), func(level float64) bool { return level != l.Current() && !s.HasLevel(variant, level) })
}

// Current is the level that is asked for.
func (l *Levels) Current() float64 { return l.history.setup.Level() }

// Set goes to a level.
func (l *Levels) Set(level float64) {
	l.backward = level < l.Current()
	l.due = time.Time{}
	l.history.Change(func(s *Setup) { s.Pipeline = s.At(level) })
}

// Vary steps through a variant's levels from now on, or through the data's own if it is empty.
// A hole is made around a row, counted from 0, or around a central one for −1.
func (l *Levels) Vary(variant compute.Variant, around int) {
	l.player = player{}
	l.history.Change(func(s *Setup) {
		if variant != s.Vary.Variant {
			for _, o := range s.Methods {
				s.Options.Seed = o.Seed // The variant's draw takes over the methods' seed.
			}
			s.Pipeline = s.Varied(variant)
			s.Options = compute.Options{}
		}
		if variant == compute.Hole {
			s.Vary.Around = around + 1
		}
		if shown := *l.shown; shown != nil && !shown.HasLevel(variant, s.Level()) {
			_, levels := s.Levels()
			s.Pipeline = s.At(levels[0])
		}
	})
}

// Hold says whether the methods keep their parameters from level to level.
func (l *Levels) Hold(on bool) {
	l.history.Change(func(s *Setup) {
		if s.Vary.Hold = nil; s.Holds() != on {
			s.Vary.Hold = &on
		}
	})
}

// Beside returns the level that lies some steps from the current one, if there is one.
func (l *Levels) Beside(steps int) (level float64, ok bool) {
	levels := l.All()
	if i := slices.Index(levels, l.Current()) + steps; i >= 0 && i < len(levels) {
		return levels[i], true
	}
	return 0, false
}

// Step moves some levels up, or down if negative, if there is such a level.
func (l *Levels) Step(steps int) {
	if level, ok := l.Beside(steps); ok {
		l.Set(level)
	}
}

// Playing reports whether the levels step by themselves, and when the next step is due if that is known.
func (l *Levels) Playing() (playing bool, due time.Time) { return l.playing, l.due }

// Play starts or stops stepping through the levels. From the last level it starts again at the first.
func (l *Levels) Play(on bool) {
	levels := l.All()
	l.playing = on && len(levels) > 0
	l.due = *l.now
	if _, ok := l.Beside(1); l.playing && !ok {
		l.Set(levels[0])
	}
	l.advance()
}

// advance takes the next step if it is due.
func (l *Levels) advance() {
	if !l.playing {
		return
	}
	if l.grid.Ready() && !l.due.IsZero() && !l.now.Before(l.due) {
		l.Step(1)
	}
	if !l.grid.Ready() {
		l.due = time.Time{}
	} else if _, l.playing = l.Beside(1); l.due.IsZero() {
		l.due = l.now.Add(dwell)
	}
}

// Sweep computes all levels in the background, which completes the curves whatever the data's size.
func (l *Levels) Sweep(on bool) {
	l.sweeping = on
	l.replan()
}

// Sweeping reports whether a sweep is under way.
func (l *Levels) Sweeping() bool { return l.sweeping }

// adjacent lists the levels on either side of the current one, the likelier next step first.
func (l *Levels) adjacent() (levels []float64) {
	for _, steps := range []int{1, -1} {
		if level, ok := l.Beside(steps); ok {
			levels = append(levels, level)
		}
	}
	if l.backward {
		slices.Reverse(levels)
	}
	return levels
}
