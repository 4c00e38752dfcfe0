package workspace

import (
	"context"
	"encoding/json"
	"errors"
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
	return Launch{Spec: dataset.Spec{Name: "noise", N: n, Seed: 1}, Methods: methods}
}

// opened returns a workspace with all its work done.
func opened(t failer, l Launch) *Workspace {
	t.Helper()
	w, err := New(l, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Close)
	await(t, w, w.Idle)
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
	first := w.Views[0].Result
	if w.Step(1); !w.Ready() || w.Sample.Source.Spec.Level != 0.1 {
		t.Error("the next level was not computed while idle")
	}
	if w.Step(-1); !w.Ready() || w.Views[0].Result != first {
		t.Error("the visited level was computed again")
	}
}

func TestRapidStepsBuildNoQueue(t *testing.T) {
	w := opened(t, roll(300))
	before := w.Views[0].Result
	for seed := range uint64(200) {
		w.Change(func(s *Setup) { s.Source.Spec.Seed = seed + 2 })
		if w.busy > mostTasks || w.Views[0].Result != before || !w.Views[0].Stale {
			t.Fatalf("%d tasks run; the old picture must stay, marked stale", w.busy)
		}
	}
	await(t, w, w.Ready)
	if len(w.cache.samples) != 3 || w.Sample.Source.Spec.Seed != 201 {
		t.Errorf("%d samples were kept, want the first two and the last", len(w.cache.samples))
	}
}

// Whatever the user does, in whatever order and however far the work has got,
// the views end up showing what the engine gives for the last setup.
func TestViewsEndAtTheLastSetup(t *testing.T) {
	methods := []compute.Method{compute.PCA, compute.Isomap, compute.Laplacian}
	rapid.Check(t, func(t *rapid.T) {
		w := opened(t, roll(40, methods[:2]...))
		w.cache.budget = rapid.SampledFrom([]int64{0, cacheBudget}).Draw(t, "budget")
		actions := []func(){
			w.Undo, w.Redo, w.Retry,
			func() { w.Step(rapid.IntRange(-2, 2).Draw(t, "steps")) },
			func() { w.SetSize(rapid.IntRange(20, 50).Draw(t, "n")) },
			func() { w.Set("", "k", float64(rapid.IntRange(0, 30).Draw(t, "k"))) },
			func() { w.Show(rapid.SampledFrom(methods).Draw(t, "method"), rapid.Bool().Draw(t, "shown")) },
			func() { w.Cancel(w.Focused()) },
			func() { w.Sweep(true) },
			func() { w.Select(scene.Select(w.Sample.Data.Len() - 1)) },
			func() { w.Open(Source{Path: "no such file"}) },
			func() { w.Update(w.now.Add(50 * time.Millisecond)) },
			func() { await(t, w, w.Ready) },
		}
		for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(actions)-1), 1, 12).Draw(t, "actions") {
			actions[i]()
		}
		w.Retry()
		await(t, w, w.Idle)
		data, err := dataset.Generate(t.Context(), w.setup.Source.Spec)
		if err != nil || !w.Ready() || !mat.Equal(data.X, w.Input.Result.Coords) || w.Selection.Has(w.Sample.Data.Len()) {
			t.Fatalf("the input is not that of %+v: %v", w.setup.Source, err)
		}
		for _, v := range w.Views {
			want, err := compute.Embed(t.Context(), data.X, v.Options)
			if (err == nil) != (v.Err == nil) || err == nil && !mat.Equal(want.Coords, v.Result.Coords) {
				t.Fatalf("%s shows another embedding, or the error %v for %v", v.ID, v.Err, err)
			}
		}
	})
}

func TestMemoryIsFlatOverAThousandSteps(t *testing.T) {
	w := opened(t, roll(400, compute.PCA))
	w.cache.budget = 1 << 20
	heapAfter := func(steps int) uint64 {
		for range steps {
			if _, ok := w.Beside(1); ok {
				w.Step(1)
			} else {
				w.Change(func(s *Setup) { s.Source.Spec.Level, s.Source.Spec.Seed = 0, s.Source.Spec.Seed+1 })
			}
			await(t, w, w.Ready)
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
	v := w.Views[0]
	before, mirrored := v.Cloud, *v.Result
	mirrored.Coords = mat.NewDense(300, 2, nil)
	mirrored.Coords.Mul(v.Result.Coords, mat.NewDense(2, 2, []float64{0, -1, -1, 0}))
	mirrored.cloud = scene.NewCloud(mirrored.Coords)
	w.present(v, &mirrored)
	for row, p := range v.Cloud.Points {
		if d := p[0] - before.Points[row][0]; d*d > 1e-8 {
			t.Fatalf("row %d flipped from %v to %v", row, before.Points[row], p)
		}
	}
	start := w.now
	for elapsed, want := range []float32{1, 0.5, 0} {
		w.Update(start.Add(time.Duration(elapsed) * glideTime / 2))
		if got := w.Scene(v).Remaining; got != want {
			t.Errorf("after %d halves of the glide, %g remains", elapsed, got)
		}
	}
}

func TestALargeEmbeddingIsAlignedByItsWorker(t *testing.T) {
	w := opened(t, roll(largeRows+1, compute.PCA))
	v := w.Views[0]
	before := v.Cloud
	w.Step(1)
	await(t, w, w.Ready)
	if want := v.Result.cloud.AlignedTo(before); !slices.Equal(v.Cloud.Points, want.Points) || v.Result.ahead.to != nil {
		t.Error("the cloud is not aligned to the last, or keeps that one alive")
	}
}

func TestCancelKeepsAViewStoppedUntilRetry(t *testing.T) {
	w := opened(t, roll(300, compute.Isomap, compute.LLE))
	w.Set(compute.Isomap, "k", 17)
	w.Cancel(w.Views[0])
	w.Set(compute.LLE, "k", 17)
	if await(t, w, w.Idle); w.Views[0].Err == nil || w.Views[1].Stale {
		t.Fatal("the cancel did not hold, or stopped another view")
	}
	w.Retry()
	if await(t, w, w.Ready); w.Views[0].Result.Embedding.Options.K != 17 {
		t.Error("the view was not computed again")
	}
}

func TestFailuresLeaveTheWorkOpen(t *testing.T) {
	w := opened(t, roll(100, compute.PCA))
	w.Select(scene.Select(3))
	w.Look.Cameras[InputID] = camera.Camera{Zoom: 1}
	state, result := w.State(), w.Views[0].Result
	for want, fail := range map[string]func(){
		"absent.csv": func() { w.Open(Source{Path: filepath.Join(t.TempDir(), "absent.csv")}) },
		"boom": func() {
			Go(w, "Exploding", func(context.Context) (int, error) { panic("boom") }, func(int) { t.Error("a panic gave a result") })
		},
	} {
		fail()
		if await(t, w, w.Idle); w.Message.Err == nil || !strings.Contains(w.Message.Text, want) {
			t.Errorf("the message is %q, want one about %s", w.Message.Text, want)
		}
		if !reflect.DeepEqual(w.State(), state) || w.Views[0].Result != result || w.CanUndo() || len(w.Jobs) > 0 {
			t.Errorf("%s disturbed the work", want)
		}
	}
}

func TestARunOfStepsIsUndoneAtOnce(t *testing.T) {
	w := opened(t, roll(100, compute.Isomap))
	w.Step(1)
	w.Set("", "k", 9)
	w.Step(1)
	w.Step(1)
	var got []float64
	for w.CanUndo() {
		w.Undo()
		got = append(got, w.Level(), float64(w.Views[0].Options.K))
	}
	if want := []float64{0.1, 9, 0.1, 0, 0, 0}; !slices.Equal(got, want) {
		t.Errorf("undo went through levels and k %v, want %v", got, want)
	}
}

func TestStateSurvivesJSON(t *testing.T) {
	w := opened(t, roll(100, compute.Isomap, compute.Diffusion))
	w.Set(compute.Diffusion, "sigma2", 40)
	w.Change(func(s *Setup) { s.Source.Rows = []int{1, 3, 5, 7, 11, 13, 17, 19, 23, 29} })
	w.Look.Color, w.Look.Cameras[InputID] = "class", camera.Camera{X: 0.25}
	w.Select(scene.Select(2, 4))
	await(t, w, w.Idle)
	encoded, err := json.Marshal(w.State())
	var state State
	if err := errors.Join(err, json.Unmarshal(encoded, &state)); err != nil {
		t.Fatal(err)
	}
	other := opened(t, roll(50, compute.PCA))
	other.Restore(state)
	await(t, other, other.Idle)
	if !reflect.DeepEqual(other.State(), w.State()) || !mat.Equal(other.Views[1].Result.Coords, w.Views[1].Result.Coords) {
		t.Errorf("got %+v, want %+v", other.State(), w.State())
	}
}

// BenchmarkLevelStep times all six embeddings of 3,500 new points, with Q_clas and Q_reg.
func BenchmarkLevelStep(b *testing.B) {
	w := opened(b, Launch{})
	for b.Loop() {
		w.Change(func(s *Setup) { s.Source.Spec.Level, s.Source.Spec.Seed = 0.1, s.Source.Spec.Seed+1 })
		await(b, w, w.Ready)
	}
}
