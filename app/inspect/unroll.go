package inspect

import (
	"context"
	"time"

	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/render/scene"
)

// unrollTime is how long the input takes to unroll.
const unrollTime = 3 * time.Second

// animation is the state of the unrolling, which plays in the input's view.
type animation struct {
	frames workspace.Derived[[2]*scene.Cloud, *scene.Unrolling]
	// position moves from 0, the input, to 1, the focused embedding, at speed.
	position, speed float64
	ticked          time.Time
}

// Unrolled returns how far the input is unrolled, from 0 to 1, and whether it is moving.
func (in *Inspector) Unrolled() (position float64, playing bool) {
	return in.animation.position, in.animation.speed != 0
}

// SetUnrolled stops the animation at a position.
func (in *Inspector) SetUnrolled(position float64) {
	in.animation.position = position
	in.animation.speed = 0
}

// Unroll plays the animation: backwards from its end, and otherwise forwards. If it is playing, it pauses.
func (in *Inspector) Unroll() {
	switch f := &in.animation; {
	case f.speed != 0:
		f.speed = 0
	case f.position == 1:
		f.speed = -1
		f.ticked = in.now
	default:
		f.speed = 1
		f.ticked = in.now
	}
}

func (in *Inspector) advanceAnimation() {
	f := &in.animation
	elapsed := in.now.Sub(f.ticked)
	f.ticked = in.now
	if in.w.Grid.Focused() == in.w.Grid.Input || in.w.Grid.Focused().Err != nil {
		in.SetUnrolled(0)
	}
	if f.speed == 0 || !in.frames().Ready {
		return
	}
	// A slow frame, or the wait since the last one, must not skip the animation.
	f.position += f.speed * min(elapsed, 100*time.Millisecond).Seconds() / unrollTime.Seconds()
	if f.position < 0 || f.position > 1 {
		in.SetUnrolled(min(max(f.position, 0), 1))
	}
}

func (in *Inspector) frames() Answer[*scene.Unrolling] {
	if in.Subject() == nil || !in.current(in.w.Grid.Input) {
		return Answer[*scene.Unrolling]{}
	}
	ends := [2]*scene.Cloud{in.w.Grid.Input.Cloud, in.w.Grid.Focused().Cloud}
	return derive(in, &in.animation.frames, ends, func(context.Context) (*scene.Unrolling, error) { return scene.Unroll(ends[0], ends[1]), nil })
}

func (in *Inspector) showAnimation(s *scene.Scene) {
	if in.animation.position == 0 {
		return
	}
	in.frames()
	frames := in.animation.frames.Last()
	if frames == nil {
		return
	}
	shown := s.View
	if frames.Show(&shown, in.animation.position); shown.Cloud.Len() == s.Cloud.Len() {
		shown.Moving = in.animation.speed != 0
		s.View = shown
	}
}
