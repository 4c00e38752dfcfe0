package workspace

import (
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute"
)

func TestPointsSettleWhereThePipelineEnds(t *testing.T) {
	// Each post holds up its worker until the workspace has seen it, so no draft can be missed.
	posts, seen, over := make(chan struct{}), make(chan struct{}), make(chan struct{})
	w, err := New(roll(400, compute.UMAP), func() {
		select {
		case posts <- struct{}{}:
			<-seen
		case <-over:
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	defer close(over)

	v := w.Grid.Views[0]
	for step := range 2 {
		w.Levels.Step(3 * step) // That is beyond the levels which are computed ahead.
		drafts := 0
		for !w.Grid.Ready() {
			<-posts
			w.Update(time.Now())
			seen <- struct{}{}
			if v.Settling() {
				drafts++
				if s := w.Scenes.Settling(v); s.Cloud.Len() != 400 || s.Colors == nil || !v.Stale || step > 0 && s.Cloud == v.Cloud {
					t.Fatalf("step %d: the draft is drawn as %+v", step, s)
				}
			}
		}
		p := w.History.Setup().Pipeline
		p.Options.Method = compute.UMAP
		_, want, err := compute.Runner{}.Run(t.Context(), p)
		if err != nil || drafts == 0 || v.Settling() || !mat.Equal(v.Result.Coords, want.Coords) {
			t.Errorf("step %d: after %d drafts the view is not the pipeline's result, with error %v", step, drafts, err)
		}
	}
}

func TestUMAPJoinsTheUsualGridOnlyForRealData(t *testing.T) {
	w := opened(t, roll(60))
	digits, shape := w.History.Setup().Source, w.History.Setup().Source
	digits.Spec.Name = "mnist"
	for i, source := range []compute.Source{shape, digits, shape} {
		if w.Open(source); (w.Grid.View("umap") != nil) != (i == 1) || len(w.Grid.Views) != 6+i%2 {
			t.Errorf("%s has the methods %v", source.Spec.Name, w.History.Setup().Methods)
		}
	}
}
