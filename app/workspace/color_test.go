package workspace

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/unroll-app/unroll/compute"
)

func TestAnUnknownColourIsReportedAndTheWorkGoesOn(t *testing.T) {
	l := roll(100, compute.PCA)
	l.Color = "mauve"
	if w := opened(t, l); !strings.Contains(w.Message.Text, `"mauve"`) || !w.Ready() {
		t.Errorf("the window says %q", w.Message.Text)
	}
}

func TestTheClassIsNamedAfterItsColumn(t *testing.T) {
	l := Launch{Path: filepath.Join(t.TempDir(), "birds.csv"), Methods: []compute.Method{compute.PCA}}
	l.Read.Label = "kind"
	if err := os.WriteFile(l.Path, []byte("place,kind,x,y\nn,a,1,2\nn,b,2,5\ns,a,4,1\ns,b,7,7\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := opened(t, l).ColorSource().Title; got != "kind (class)" {
		t.Errorf("the legend's title is %q", got)
	}
}

func TestLargeDataIsRecolouredByAWorker(t *testing.T) {
	w := opened(t, roll(largeRows+1, compute.PCA))
	first := w.Coloring(w.Input)
	if w.Look.Color = "row"; first == nil || w.Coloring(w.Input) != first {
		t.Fatal("the old colours should stay meanwhile")
	}
	await(t, w, w.Idle)
	if got := w.Coloring(w.Input); got.Max != largeRows+1 {
		t.Errorf("the colours are %q, up to %g", got.Title, got.Max)
	}
}

func TestEigenvectorsThatNothingShowsAreCancelled(t *testing.T) {
	w := opened(t, roll(300, compute.Isomap))
	v := w.Views[0]
	_, _ = w.Extended(v)
	job := v.extension.job
	if w.ReleaseExtended(v); job.ctx.Err() != nil {
		t.Error("the plotted view's solve was cancelled")
	}
	if w.ReleaseExtended(nil); job.ctx.Err() == nil {
		t.Error("the solve goes on")
	}
}

func TestLargeDataSolvesForEigenvectorsOneViewAtATime(t *testing.T) {
	w := opened(t, roll(largeRows+1, compute.PCA, compute.Laplacian))
	w.Look.Color = "eigenvector3"
	first, second := w.Views[0], w.Views[1]
	w.Coloring(first)
	if w.Coloring(second); !first.extension.Running() || second.extension.Running() {
		t.Fatal("only the view that asked first should be solving")
	}
	await(t, w, w.Idle)
	if c := w.Coloring(second); c.Note != "computing…" {
		t.Errorf("the waiting view's legend says %q", c.Note)
	}
	for !w.Idle() {
		await(t, w, w.Idle)
		w.Coloring(second)
	}
	if c := w.Coloring(second); c.Note != "" || c.HasMissing {
		t.Errorf("the second view ends with the legend %+v", c.Legend)
	}
}

func TestASampleOfScoresStandsOutFromTheRest(t *testing.T) {
	l := roll(largeRows+1, compute.PCA)
	l.Color = "continuity"
	w := opened(t, l)
	w.Coloring(w.Input)
	await(t, w, w.Idle)
	scores := w.Views[0].Result.Scores
	for _, v := range w.All() {
		if s := w.Scene(v); s.Selection.Len() != scores.Sampled || s.Colors.Note != "of a sample" {
			t.Errorf("%s shows %d of %d scored rows, with the note %q", v.ID, s.Selection.Len(), scores.Sampled, s.Colors.Note)
		}
	}
	if w.Look.Color = "row"; w.Scene(w.Input).Selection != nil {
		t.Error("other colours grey rows out too")
	}
}
