package workspace

import (
	"slices"
	"time"
)

// dwell is how long playing rests on each level.
const dwell = 900 * time.Millisecond

// Levels steps, plays and sweeps through the levels of the Setup's pipeline.
type Levels struct {
	player
	history *History
	grid    *Grid
	now     *time.Time
	replan  func()
}

type player struct {
	playing bool
	// due is the time of the next step. It is zero until the level is ready.
	due time.Time
	// backward is the direction of the last step.
	backward bool
	// sweep lists the levels that a sweep has yet to reach.
	sweep []float64
}

// Name says what the levels measure.
func (l *Levels) Name() string {
	name, _ := l.history.setup.Levels()
	return name
}

// All lists the levels that can be stepped through, with the current one. It is empty if there are none.
func (l *Levels) All() []float64 {
	_, levels := l.history.setup.Levels()
	return levels
}

// Current is the level that is asked for.
func (l *Levels) Current() float64 { return l.history.setup.Level() }

// Set goes to a level.
func (l *Levels) Set(level float64) {
	l.backward = level < l.Current()
	l.due = time.Time{}
	l.history.Change(func(s *Setup) { s.Pipeline = s.At(level) })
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

// Sweep computes all levels in the background, which completes the curves.
func (l *Levels) Sweep(on bool) {
	if l.sweep = nil; on {
		l.sweep = l.All()
	}
	l.replan()
}

// Sweeping reports whether a sweep is under way.
func (l *Levels) Sweeping() bool { return len(l.sweep) > 0 }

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
