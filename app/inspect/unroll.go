package inspect

import (
	"context"
	"time"

	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/render/scene"
)

// unrollTime is how long the input takes to unroll.
const unrollTime = 3 * time.Second

// Animation is the unrolling, which plays in the input's view.
type Animation struct {
	in     *Inspector
	frames workspace.Derived[[2]*scene.Cloud, *scene.Unrolling]
	// position moves from 0, the input, to 1, the focused embedding, at speed.
	position, speed float64
	ticked          time.Time
}

// Position returns how far the input is unrolled, from 0 to 1, and whether it is moving.
func (a *Animation) Position() (position float64, playing bool) { return a.position, a.speed != 0 }

// StopAt stops the animation at a position.
func (a *Animation) StopAt(position float64) { a.position, a.speed = position, 0 }

// Play runs the animation: backwards from its end, and otherwise forwards. If it is playing, it pauses.
func (a *Animation) Play() {
	switch {
	case a.speed != 0:
		a.speed = 0
	case a.position == 1:
		a.speed = -1
	default:
		a.speed = 1
	}
}

func (a *Animation) advance(now time.Time) {
	elapsed := now.Sub(a.ticked)
	a.ticked = now
	if grid := a.in.w.Grid; grid.Focused() == grid.Input || grid.Focused().Err != nil {
		a.StopAt(0)
	}
	if a.speed == 0 || !a.prepare() {
		return
	}
	// A slow frame, or the wait since the last one, must not skip the animation.
	a.position += a.speed * min(elapsed, 100*time.Millisecond).Seconds() / unrollTime.Seconds()
	if a.position < 0 || a.position > 1 {
		a.StopAt(min(max(a.position, 0), 1))
	}
}

// prepare asks for the frames, and reports whether they are ready.
func (a *Animation) prepare() bool {
	grid := a.in.w.Grid
	if a.in.Subject() == nil || !a.in.current(grid.Input) {
		return false
	}
	ends := [2]*scene.Cloud{grid.Input.Cloud, grid.Focused().Cloud}
	return derive(a.in, &a.frames, ends, func(context.Context) (*scene.Unrolling, error) { return scene.Unroll(ends[0], ends[1]), nil }).Ready
}

func (a *Animation) show(s *scene.Scene) {
	if a.position == 0 {
		return
	}
	a.prepare()
	frames := a.frames.Last()
	if frames == nil {
		return
	}
	shown := s.View
	if frames.Show(&shown, a.position); shown.Cloud.Len() == s.Cloud.Len() {
		shown.Moving = a.speed != 0
		s.View = shown
	}
}
