package workspace

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/james-bowman/sparse"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

func TestAnUnknownColourIsReportedAndTheWorkGoesOn(t *testing.T) {
	l := roll(100, compute.PCA)
	l.Color = "mauve"
	if w := opened(t, l); !strings.Contains(w.Notices.Message.Text, `"mauve"`) || !w.Grid.Ready() {
		t.Errorf("the window says %q", w.Notices.Message.Text)
	}
}

func TestTheClassIsNamedAfterItsColumn(t *testing.T) {
	l := Launch{Pipeline: compute.FromFile(filepath.Join(t.TempDir(), "birds.csv")), Methods: []compute.Method{compute.PCA}}
	l.Pipeline.Source.Read.Label = "kind"
	if err := os.WriteFile(l.Pipeline.Source.Path, []byte("place,kind,x,y\nn,a,1,2\nn,b,2,5\ns,a,4,1\ns,b,7,7\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := opened(t, l).Sample.Palette.Source("").Title; got != "kind (class)" {
		t.Errorf("the legend's title is %q", got)
	}
}

func TestTheFirstColoursSayMoreThanTheRowNumber(t *testing.T) {
	ids, poses := dataset.Column{Name: "id", Numbers: []float64{7, math.NaN()}}, dataset.Column{Name: "pose", Numbers: []float64{1, 2.5}}
	counts := sparse.NewCSR(2, 2, []int{0, 1, 3}, []int{0, 0, 1}, []float64{2, 4, 8})
	for title, c := range map[string]struct {
		data    dataset.Dataset
		largest float64
	}{
		"pose":       {dataset.Dataset{Labels: []dataset.Column{ids, poses}}, 2.5},
		"Mean count": {dataset.Dataset{Labels: []dataset.Column{ids}, Counts: true}, 6},
		"Row number": {dataset.Dataset{Labels: []dataset.Column{ids}}, 2},
	} {
		c.data.Sparse = counts
		sources, _ := dataColors(&c.data)
		if got := sources[0].OfData(&c.data); got.Title != title || got.Max != c.largest {
			t.Errorf("the colours are %q up to %g, want %q up to %g", got.Title, got.Max, title, c.largest)
		}
	}
}

func TestLargeDataIsRecolouredByAWorker(t *testing.T) {
	w := opened(t, roll(largeRows+1, compute.PCA))
	first := w.Colors.Of(w.Grid.Input)
	if w.Look.Color = "row"; first == nil || w.Colors.Of(w.Grid.Input) != first {
		t.Fatal("the old colours should stay meanwhile")
	}
	await(t, w, w.Scheduler.Idle)
	if got := w.Colors.Of(w.Grid.Input); got.Max != largeRows+1 {
		t.Errorf("the colours are %q, up to %g", got.Title, got.Max)
	}
}

func TestEigenvectorsThatNothingShowsAreCancelled(t *testing.T) {
	w := opened(t, roll(300, compute.Isomap))
	v := w.Grid.Views[0]
	_, _ = w.Grid.Extended(v)
	job := v.extension.job
	if w.Grid.ReleaseExtended(v); job.ctx.Err() != nil {
		t.Error("the plotted view's solve was cancelled")
	}
	if w.Grid.ReleaseExtended(nil); job.ctx.Err() == nil {
		t.Error("the solve goes on")
	}
}

func TestLargeDataSolvesForEigenvectorsOneViewAtATime(t *testing.T) {
	w := opened(t, roll(largeRows+1, compute.PCA, compute.Laplacian))
	w.Look.Color = "eigenvector3"
	first, second := w.Grid.Views[0], w.Grid.Views[1]
	w.Colors.Of(second)
	w.Colors.Of(first)
	if w.Colors.Of(second); !first.extension.Running() || second.extension.Running() {
		t.Fatal("only the focused view should be solving")
	}
	await(t, w, w.Scheduler.Idle)
	if c := w.Colors.Of(second); c.Note != "computing…" {
		t.Errorf("the waiting view's legend says %q", c.Note)
	}
	for !w.Scheduler.Idle() {
		await(t, w, w.Scheduler.Idle)
		w.Colors.Of(second)
	}
	if c := w.Colors.Of(second); c.Note != "" || c.HasMissing {
		t.Errorf("the second view ends with the legend %+v", c.Legend)
	}
}

func TestASampleOfScoresStandsOutFromTheRest(t *testing.T) {
	l := roll(largeRows+1, compute.PCA)
	l.Color = "continuity"
	w := opened(t, l)
	w.Colors.Of(w.Grid.Input)
	await(t, w, w.Scheduler.Idle)
	scores := w.Grid.Views[0].Result.Scores
	for _, v := range w.Grid.All() {
		if s := w.Scenes.Of(v); s.Selection.Len() != scores.Sampled || s.Colors.Note != "of a sample" {
			t.Errorf("%s shows %d of %d scored rows, with the note %q", v.ID, s.Selection.Len(), scores.Sampled, s.Colors.Note)
		}
	}
	if w.Look.Color = "row"; w.Scenes.Of(w.Grid.Input).Selection != nil {
		t.Error("other colours grey rows out too")
	}
}

// BenchmarkLaterEigenvector times the colours of a million rows, once their picture and its findings are there. Use -benchtime=1x.
func BenchmarkLaterEigenvector(b *testing.B) {
	for _, name := range []string{"isomap", "lle", "laplacian", "diffusion", "diffusion-adaptive", "kpca", "pca"} {
		b.Run(name, func(b *testing.B) {
			method, adaptive := strings.CutSuffix(name, "-adaptive")
			l := roll(1_000_000, compute.Method(method))
			if adaptive {
				l.Pipeline.Options = compute.Options{Method: compute.Diffusion, Kernel: compute.AdaptiveKernel}
			}
			for b.Loop() {
				b.StopTimer()
				w := opened(b, l)
				b.StartTimer()
				w.Look.Color = "eigenvector3"
				await(b, w, func() bool {
					c := w.Colors.Of(w.Grid.Focused())
					return c != nil && c.Note == "" && !c.HasMissing
				})
			}
		})
	}
}
