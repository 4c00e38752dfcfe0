package workspace

import (
	"context"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/render/scene"
)

// draft is how far an iterative method has come. It is only ever drawn: all else
// that a view offers belongs to its Result.
type draft struct {
	sample *Sample
	cloud  *scene.Cloud
}

// draftInterval is the least time between two drafts. The points glide through it.
const draftInterval = 50 * time.Millisecond

// withDrafts returns a context under which a method leaves its positions in its job,
// while a view waits for that. They are turned to match shown, unless that is nil.
func (s *Scheduler) withDrafts(ctx context.Context, sample *Sample, shown *scene.Cloud) context.Context {
	job := ctx.Value(jobKey{}).(*Job)
	var due time.Time
	return compute.WithPositions(ctx, func(coords *mat.Dense) {
		began := time.Now()
		if !job.watched.Load() || began.Before(due) {
			return
		}
		job.draft.Store(&draft{sample, scene.NewCloud(coords).AlignedTo(shown)})
		s.Post(func() {})
		// Drafts of large data may take a tenth of the method's time.
		due = began.Add(max(draftInterval, 10*time.Since(began)))
	})
}

// Settling reports whether the view shows points that are still on their way, in place of its Result.
func (v *View) Settling() bool { return v.draft != nil }

// followDraft sets a stale view's points gliding to the newest positions of its job.
// The last ones stay in sight while another job starts.
func (g *Grid) followDraft(v *View) {
	if v.Err != nil && v.draft != nil {
		v.draft, v.from = nil, nil
	}
	if v.Job == nil {
		return
	}
	v.Job.watched.Store(true)
	if next := v.Job.draft.Load(); next != nil && next != v.draft {
		g.glide(v, v.Result, next.sample)
		v.draft = next
	}
}

// Settling describes a view whose points are on their way, as Of does one with a Result.
func (all *Scenes) Settling(v *View) scene.Scene {
	s := all.points(v, v.draft.sample)
	s.Colors = all.colors.ofData(v.draft.sample)
	return s
}
