package workspace

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

// tableOf writes a CSV of n rows, whose columns are smooth functions of two hidden ones, or else independent.
func tableOf(t testing.TB, n, columns int, structured bool) string {
	random := rand.New(rand.NewPCG(1, 2))
	x := mat.NewDense(n, columns, nil)
	d := dataset.Dataset{X: x}
	for j := range columns {
		d.Features = append(d.Features, fmt.Sprint("f", j))
	}
	for i := range n {
		u, v := random.Float64(), random.Float64()
		for j := range columns {
			if !structured {
				u, v = random.Float64(), random.Float64()
			}
			sin, cos := math.Sincos(float64(j))
			x.Set(i, j, math.Sin(3*(u*sin+v*cos)+float64(j*j))+0.01*random.NormFloat64())
		}
	}
	var text bytes.Buffer
	path := filepath.Join(t.TempDir(), "table.csv")
	if err := d.WriteCSV(&text); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, text.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestEveryVariantShowsWhatTheEngineGivesAndSurvivesAProject(t *testing.T) {
	path := tableOf(t, 150, 4, true)
	for _, info := range compute.Variants() {
		w := opened(t, openFile(path, compute.Isomap, compute.Diffusion))
		w.Levels.Vary(info.Variant, 16)
		w.Levels.Set(info.Levels[len(info.Levels)-2])
		await(t, w, w.Scheduler.Idle)
		reopened := mustLaunch(t, openFile(saveProject(t, w)))
		for i, v := range w.Grid.Views {
			p := w.History.setup.Pipeline
			p.Options = v.Options
			s, want, err := compute.Runner{}.Run(t.Context(), p)
			if err != nil {
				t.Fatal(err)
			}
			for _, got := range []*Result{v.Result, reopened.Grid.Views[i].Result} {
				if fmt.Sprint(got.Coords) != fmt.Sprint(want.Coords) {
					t.Errorf("%s under %s ran with %+v, want %+v", v.ID, info.Variant, got.Embedding.Options, want.Options)
				}
			}
			if score := v.Result.Score(); !(score.NeighborsKept > 0 && score.Agreement > 0 && score.Agreement < 1+1e-9) {
				t.Errorf("%s under %s has the scores %+v", v.ID, info.Variant, score)
			}
			for row := range 150 {
				if kept := s.Kept == nil || slices.Contains(s.Kept, row); w.Grid.Input.Cloud.Has(row) != kept || v.Cloud.Has(row) != kept {
					t.Fatalf("under %s, row %d is drawn though it is gone, or the reverse", info.Variant, row)
				}
			}
		}
		if info.Variant == compute.Hole && w.Grid.Input.Cloud.Has(16) {
			t.Error("the hole is not around the pinned row")
		}
	}
}

func TestLevelsThatTheDataIsTooSmallForAreLeftOut(t *testing.T) {
	w := opened(t, openFile(tableOf(t, 11, 3, true), compute.Isomap))
	w.Levels.Vary(compute.VaryK, -1)
	if await(t, w, w.Scheduler.Idle); !slices.Equal(w.Levels.All(), []float64{4, 6, 8}) || w.Grid.Views[0].Stale {
		t.Errorf("11 rows get the levels %v, and the error %v", w.Levels.All(), w.Grid.Views[0].Err)
	}
}

func TestHoldingKeepsTheParametersOfTheUntouchedRoll(t *testing.T) {
	w := opened(t, roll(400, compute.Diffusion))
	sigma2 := func() float64 {
		await(t, w, w.Grid.Ready)
		return w.Grid.Views[0].Result.Embedding.Options.Sigma2
	}
	untouched := sigma2()
	w.Levels.Set(2)
	chosen := sigma2()
	if w.Levels.Hold(true); sigma2() != untouched || chosen == untouched {
		t.Errorf("σ² is %g untouched, %g with noise, and %g held", untouched, chosen, sigma2())
	}
}

func TestTheCurvesFillInWhileIdleWhateverTheBudget(t *testing.T) {
	l := openFile(tableOf(t, 80, 4, true), compute.PCA, compute.Isomap)
	l.Pipeline = l.Pipeline.Varied(compute.FewerRows)
	l.Pipeline.Options.Radius = 1e-9 // Isomap fails or falls apart at every level, which must not keep the window busy.
	l.IdleRows, l.CacheBudget = 80, 1
	w := opened(t, l)
	if curve := w.Scores.Curve(w.Grid.Views[0]); !w.Scores.Complete() || slices.ContainsFunc(curve, func(s Score) bool { return !(s.NeighborsKept > 0) }) {
		t.Errorf("the curve has gaps: %v", curve)
	}
	var text strings.Builder
	if err := w.Scores.Table()(&text); err != nil {
		t.Fatal(err)
	}
	table, _ := csv.NewReader(strings.NewReader(text.String())).ReadAll()
	if first := table[1]; first[0] != "0.25" || first[slices.Index(table[0], "agreement")] == "" {
		t.Errorf("the scores are\n%s", &text)
	}
}

func TestTheVerdictTellsStructureFromNone(t *testing.T) {
	for _, structured := range []bool{true, false} {
		l := openFile(tableOf(t, 300, 8, structured), compute.Isomap, compute.PCA)
		l.IdleRows = 300
		w := opened(t, l)
		ruling := w.Verdict.Ruling(w.Sample)
		if len(ruling.Pending) > 0 || strings.HasPrefix(ruling.Sentence, "Use ") != structured {
			t.Errorf("with structure = %t, the ruling is %+v", structured, ruling)
		}
	}
}

func TestLargerDataIsJudgedOnASampleWhenItsColoursAsk(t *testing.T) {
	w := opened(t, roll(judgedRows+500, compute.PCA))
	v := w.Grid.Views[0]
	if w.Look.Color = "stability"; v.Result.Trust != nil || w.Colors.Of(v).Note != "computing…" {
		t.Fatal("the roll was judged unasked, or its colours do not say that they wait")
	}
	await(t, w, w.Scheduler.Idle)
	if got := w.Verdict.Ruling(w.Sample).Sampled; got != judgedRows || w.Colors.Of(v).Note != "of a sample" || w.Scenes.Of(v).Selection.Len() > judgedRows {
		t.Errorf("%d rows were judged, and the legend says %q", got, w.Colors.Of(v).Note)
	}
}

func TestAStepCancelsTheWorkOfIdleTime(t *testing.T) {
	l := openFile(tableOf(t, 200, 4, true), compute.Isomap)
	l.IdleRows = 200
	w, err := New(l, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	var judge *Job
	await(t, w, func() bool {
		for key, running := range w.planner.running {
			if key.stage == judging {
				judge = running.Job
			}
		}
		return judge != nil
	})
	if w.History.Set("", "k", 7); judge.ctx.Err() == nil || w.Grid.Views[0].Job == nil {
		t.Error("the new picture waits for the verdict on the old")
	}
}

func TestAQuickMethodsScoresDoNotWaitForASlowPicture(t *testing.T) {
	for _, n := range []int{200, largeRows + 1} {
		w := opened(t, roll(n, compute.PCA))
		// Isomap is held up for good, as if it were slow.
		slow, begun := recipe{options: compute.Options{Method: compute.Isomap}}, make(chan struct{})
		go w.Sample.cache.Get(t.Context(), slow, func(ctx context.Context) (any, int64, error) { //nolint:errcheck // It ends with the test.
			close(begun)
			<-ctx.Done()
			return new(Result), 0, ctx.Err()
		})
		<-begun
		w.planner.spareBytes = 8 << 20
		w.History.Change(func(s *Setup) { s.Methods = []compute.Options{slow.options, {Method: compute.PCA, Dims: 1}} })
		quick := w.Grid.Views[1]
		w.Verdict.Judge(true)
		if await(t, w, func() bool { return !quick.Stale && quick.Result.Detailed && quick.Result.Trust != nil }); !w.Grid.Views[0].Stale {
			t.Error("the slow method was not held up")
		}
	}
}

func TestTheSearchIsOneStepAndKeepsMoreNeighbours(t *testing.T) {
	l := openFile(tableOf(t, 200, 6, true), compute.Isomap, compute.KernelPCA, compute.PCA)
	l.Pipeline = l.Pipeline.Varied(compute.VaryK).At(4)
	w := opened(t, l)
	before, kept := w.History.Setup(), w.Grid.Views[0].Result.Score().NeighborsKept
	w.Search.Start(w.Sample)
	await(t, w, w.Scheduler.Idle)
	if v := w.Grid.Views[0]; v.Options.K == 0 || w.Grid.Views[1].Options.Sigma2 == 0 || v.Result.Score().NeighborsKept <= kept || len(w.Levels.All()) > 0 {
		t.Errorf("the search set %+v, which keeps %g of the neighbours after %g", w.History.setup, v.Result.Score().NeighborsKept, kept)
	}
	if w.History.Undo(); !reflect.DeepEqual(w.History.Setup(), before) {
		t.Errorf("undo led to %+v", w.History.Setup())
	}
}

// BenchmarkStepOnAFile times six embeddings of 3,500 rows of 50 columns at a new level of noise, with the scores of their curves.
func BenchmarkStepOnAFile(b *testing.B) {
	for name, structured := range map[string]bool{"sheet": true, "solid": false} {
		b.Run(name, func(b *testing.B) {
			l := openFile(tableOf(b, 3500, 50, structured), usualMethods(compute.Source{})...)
			l.Pipeline = l.Pipeline.Varied(compute.Noise)
			w := opened(b, l)
			for level := 0.501; b.Loop(); level += 0.001 {
				w.Levels.Set(level)
				await(b, w, w.Grid.Ready)
			}
		})
	}
}

func TestHeldParametersThatFailCanBeLetGo(t *testing.T) {
	l := roll(200, compute.Diffusion)
	l.Pipeline = l.Pipeline.Varied(compute.Noise).At(1e4)
	w := opened(t, l)
	v := w.Grid.Views[0]
	offers := w.Offers(v.Options.Method, RemediesOf(v.Err)...)
	if len(offers) != 1 {
		t.Fatalf("the error %v has the offers %v", v.Err, offers)
	}
	offers[0].Do()
	if await(t, w, w.Grid.Ready); v.Stale || w.History.setup.Holds() {
		t.Errorf("the view still fails: %v", v.Err)
	}
}
