package workspace

import (
	"context"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/render/camera"
	"github.com/unroll-app/unroll/render/scene"
)

type failer interface {
	Helper()
	Fatal(...any)
	Cleanup(func())
	Context() context.Context
}

func roll(n int, methods ...compute.Method) Launch {
	return Launch{Pipeline: compute.FromSpec(dataset.Spec{Name: "noise", N: n, Seed: 1}), Methods: methods}
}

// opened returns a workspace with all its work done.
func opened(t failer, l Launch) *Workspace {
	t.Helper()
	w, err := New(l, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Close)
	await(t, w, w.Scheduler.Idle)
	return w
}

func await(t failer, w *Workspace, done func() bool) {
	t.Helper()
	if err := w.Await(t.Context(), done); err != nil {
		t.Fatal(err)
	}
}

func TestVisitedAndAdjacentLevelsShowAtOnce(t *testing.T) {
	w := opened(t, roll(300))
	first := w.Grid.Views[0].Result
	if w.Levels.Step(1); !w.Grid.Ready() || w.Sample.Source.Spec.Level != 0.1 {
		t.Error("the next level was not computed while idle")
	}
	if w.Levels.Step(-1); !w.Grid.Ready() || w.Grid.Views[0].Result != first {
		t.Error("the visited level was computed again")
	}
}

func TestRapidStepsBuildNoQueue(t *testing.T) {
	w := opened(t, roll(300))
	before := w.Grid.Views[0].Result
	for seed := range uint64(200) {
		w.History.Change(func(s *Setup) { s.Source.Spec.Seed = seed + 2 })
		if w.Scheduler.busy > mostTasks || w.Grid.Views[0].Result != before || !w.Grid.Views[0].Stale {
			t.Fatalf("%d tasks run; the old picture must stay, marked stale", w.Scheduler.busy)
		}
	}
	await(t, w, w.Grid.Ready)
	if w.Sample.Source.Spec.Seed != 201 {
		t.Errorf("the last sample is %+v", w.Sample.Source)
	}
}

// Whatever the user does, in whatever order and however far the work has got,
// the views end up showing what the engine gives for the last setup.
func TestViewsEndAtTheLastSetup(t *testing.T) {
	methods := []compute.Method{compute.PCA, compute.Isomap, compute.Laplacian}
	rapid.Check(t, func(t *rapid.T) {
		l := roll(40, methods[:2]...)
		l.CacheBudget = rapid.SampledFrom([]int64{1, compute.DefaultCacheBudget}).Draw(t, "budget")
		w := opened(t, l)
		actions := []func(){
			w.History.Undo, w.History.Redo, w.Retry,
			func() { w.Levels.Step(rapid.IntRange(-2, 2).Draw(t, "steps")) },
			func() { w.History.Change(func(s *Setup) { s.Pipeline = s.Sized(rapid.IntRange(20, 50).Draw(t, "n")) }) },
			func() { w.History.Set("", "k", float64(rapid.IntRange(0, 30).Draw(t, "k"))) },
			func() { w.History.Show(rapid.SampledFrom(methods).Draw(t, "method"), rapid.Bool().Draw(t, "shown")) },
			func() { w.Cancel(w.Grid.Focused()) },
			func() { w.Levels.Sweep(true) },
			func() { w.Selection.Select(scene.Select(w.Sample.Data.Len() - 1)) },
			func() { w.Open(compute.Source{Path: "no such file"}) },
			func() { w.Update(w.Scheduler.now.Add(50 * time.Millisecond)) },
			func() { await(t, w, w.Grid.Ready) },
		}
		for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(actions)-1), 1, 12).Draw(t, "actions") {
			if actions[i](); w.Document.Asking() {
				w.Document.Answer()()
			}
		}
		w.Retry()
		await(t, w, w.Scheduler.Idle)
		data, err := dataset.Generate(t.Context(), w.History.setup.Source.Spec)
		if err != nil || !w.Grid.Ready() || !mat.Equal(data.X, w.Grid.Input.Result.Coords) || w.Selection.Members.Has(w.Sample.Data.Len()) {
			t.Fatalf("the input is not that of %+v: %v", w.History.setup.Source, err)
		}
		for _, v := range w.Grid.Views {
			want, err := compute.Embed(t.Context(), data.X, v.Options)
			if (err == nil) != (v.Err == nil) || err == nil && !mat.Equal(want.Coords, v.Result.Coords) {
				t.Fatalf("%s shows another embedding, or the error %v for %v", v.ID, v.Err, err)
			}
		}
	})
}

func TestMemoryIsFlatOverAThousandSteps(t *testing.T) {
	l := roll(400, compute.PCA)
	l.CacheBudget = 1 << 20
	w := opened(t, l)
	heapAfter := func(steps int) uint64 {
		for range steps {
			if _, ok := w.Levels.Beside(1); ok {
				w.Levels.Step(1)
			} else {
				w.History.Change(func(s *Setup) { s.Source.Spec.Level, s.Source.Spec.Seed = 0, s.Source.Spec.Seed+1 })
			}
			await(t, w, w.Grid.Ready)
		}
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc
	}
	// Keeping every sample would take about 100 MB.
	if before, after := heapAfter(100), heapAfter(1000); after > before+4<<20 {
		t.Errorf("the heap grew from %d to %d bytes", before, after)
	}
}

func TestPointsGlideToAnAlignedEmbedding(t *testing.T) {
	w := opened(t, roll(300, compute.PCA))
	v := w.Grid.Views[0]
	before, mirrored := v.Cloud, *v.Result
	mirrored.Coords = mat.NewDense(300, 2, nil)
	mirrored.Coords.Mul(v.Result.Coords, mat.NewDense(2, 2, []float64{0, -1, -1, 0}))
	mirrored.cloud = scene.NewCloud(mirrored.Coords)
	w.Grid.present(v, &mirrored)
	for row, p := range v.Cloud.Points {
		if d := p[0] - before.Points[row][0]; d*d > 1e-8 {
			t.Fatalf("row %d flipped from %v to %v", row, before.Points[row], p)
		}
	}
	start := w.Scheduler.now
	for elapsed, want := range []float32{1, 0.5, 0} {
		w.Update(start.Add(time.Duration(elapsed) * glideTime / 2))
		if got := w.Scenes.Of(v).Remaining; got != want {
			t.Errorf("after %d halves of the glide, %g remains", elapsed, got)
		}
	}
}

func TestALargeEmbeddingIsAlignedByItsWorker(t *testing.T) {
	w := opened(t, roll(largeRows+1, compute.PCA))
	v := w.Grid.Views[0]
	before := v.Cloud
	w.Levels.Step(1)
	await(t, w, w.Grid.Ready)
	if want := v.Result.cloud.AlignedTo(before); !slices.Equal(v.Cloud.Points, want.Points) || v.Result.ahead.to != nil {
		t.Error("the cloud is not aligned to the last, or keeps that one alive")
	}
}

func TestCancelKeepsAViewStoppedUntilRetry(t *testing.T) {
	w := opened(t, roll(300, compute.Isomap, compute.LLE))
	w.History.Set(compute.Isomap, "k", 17)
	w.Cancel(w.Grid.Views[0])
	w.History.Set(compute.LLE, "k", 17)
	if await(t, w, w.Scheduler.Idle); w.Grid.Views[0].Err == nil || w.Grid.Views[1].Stale {
		t.Fatal("the cancel did not hold, or stopped another view")
	}
	w.Retry()
	if await(t, w, w.Grid.Ready); w.Grid.Views[0].Result.Embedding.Options.K != 17 {
		t.Error("the view was not computed again")
	}
}

func TestFailuresLeaveTheWorkOpen(t *testing.T) {
	w := opened(t, roll(100, compute.PCA))
	w.Selection.Select(scene.Select(3))
	w.Look.Cameras[InputID] = camera.Camera{Zoom: 1}
	state, result := w.State(), w.Grid.Views[0].Result
	for want, fail := range map[string]func(){
		"absent.csv": func() { w.Open(compute.Source{Path: filepath.Join(t.TempDir(), "absent.csv")}) },
		"boom": func() {
			Go(w.Scheduler, "Exploding", func(context.Context) (int, error) { panic("boom") }, func(int) { t.Error("a panic gave a result") })
		},
	} {
		if fail(); w.Document.Asking() {
			w.Document.Answer()()
		}
		if await(t, w, w.Scheduler.Idle); w.Notices.Message.Err == nil || !strings.Contains(w.Notices.Message.Text, want) {
			t.Errorf("the message is %q, want one about %s", w.Notices.Message.Text, want)
		}
		if !reflect.DeepEqual(w.State(), state) || w.Grid.Views[0].Result != result || w.History.CanUndo() || !w.Document.Unsaved() || len(w.Scheduler.Jobs) > 0 {
			t.Errorf("%s disturbed the work", want)
		}
	}
}

func TestARunOfStepsIsUndoneAtOnce(t *testing.T) {
	w := opened(t, roll(100, compute.Isomap))
	w.Levels.Step(1)
	w.History.Set("", "k", 9)
	w.Levels.Step(1)
	w.Levels.Step(1)
	var got []float64
	for w.History.CanUndo() {
		w.History.Undo()
		got = append(got, w.Levels.Current(), float64(w.Grid.Views[0].Options.K))
	}
	if want := []float64{0.1, 9, 0.1, 0, 0, 0}; !slices.Equal(got, want) {
		t.Errorf("undo went through levels and k %v, want %v", got, want)
	}
}

// BenchmarkLevelStep times all six embeddings of 3,500 new points, with Q_clas and Q_reg.
func BenchmarkLevelStep(b *testing.B) {
	w := opened(b, Launch{})
	for b.Loop() {
		w.History.Change(func(s *Setup) { s.Source.Spec.Level, s.Source.Spec.Seed = 0.1, s.Source.Spec.Seed+1 })
		await(b, w, w.Grid.Ready)
	}
}
