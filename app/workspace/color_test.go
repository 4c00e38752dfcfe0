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
