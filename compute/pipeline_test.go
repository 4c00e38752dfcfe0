package compute_test

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

func TestAPipelineGivesWhatItsStagesGiveByHand(t *testing.T) {
	spec := dataset.Spec{Name: "hole", Level: 0.3, N: 200, Seed: 2}
	p := compute.FromSpec(spec).At(0.5)
	p.Preparation = compute.Preparation{Standardize: new(true), Rows: []int{0, 2, 3, 5, 7, 11, 13, 17, 19, 23}}
	p.Metric = compute.Manhattan
	p.Options = compute.Options{Method: compute.Isomap, K: 4}
	var decoded compute.Pipeline
	if text, err := json.Marshal(p); err != nil || json.Unmarshal(text, &decoded) != nil {
		t.Fatalf("%s does not decode: %v", text, err)
	}
	_, got, err := compute.Runner{}.Run(t.Context(), decoded)
	if err != nil {
		t.Fatal(err)
	}

	spec.Level = 0.5
	d, err := dataset.Generate(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	want, err := prepared(t, d.Standardize().Subset(p.Preparation.Rows).X, compute.Manhattan).Embed(t.Context(), p.Options)
	if err != nil || !mat.Equal(got.Coords, want.Coords) {
		t.Errorf("the coordinates differ: %v", err)
	}
}

func TestARunnerReadsAFileOnceUntilItIsForgotten(t *testing.T) {
	reads := 0
	r := compute.Runner{Cache: compute.NewCache(compute.DefaultCacheBudget), Content: func(string) (io.Reader, error) {
		reads++
		return strings.NewReader("a,b\n1,2\n3,5\n4,1\n8,7\n"), nil
	}}
	whole, some := compute.FromFile("table.csv"), compute.FromFile("table.csv")
	some.Preparation.Rows, some.Metric = []int{0, 1, 3}, compute.Cosine
	load := func(p compute.Pipeline) *compute.Sample {
		s, err := r.Load(t.Context(), p)
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	first := load(whole)
	if load(some).Data.Len() != 3 || load(whole) != first || reads != 1 {
		t.Errorf("the file was read %d times, or prepared again", reads)
	}
	if r.Forget("table.csv"); load(whole) == first || reads != 2 {
		t.Errorf("the forgotten file was read %d times in all", reads)
	}
}

func TestAMetricDoesNotApplyToDistances(t *testing.T) {
	p := compute.FromFile("distances.csv")
	p.Source.Read.Distances, p.Metric = true, compute.Cosine
	if _, err := (compute.Runner{}).Load(t.Context(), p); err == nil || !strings.Contains(err.Error(), "does not apply") {
		t.Errorf("got %v", err)
	}
}

// runText runs a pipeline on a file's content.
func runText(t *testing.T, p compute.Pipeline, content string) (notes string, e *compute.Embedding) {
	t.Helper()
	s, e, err := compute.Runner{Content: func(string) (io.Reader, error) { return strings.NewReader(content), nil }}.Run(t.Context(), p)
	if err != nil {
		t.Fatalf("%q: %v", content, err)
	}
	return fmt.Sprint(s.Notes()), e
}

func TestNamedAnglesAddToThoseThatTheFileDeclares(t *testing.T) {
	const colvar = "#! FIELDS phi psi d\n#! SET min_phi -pi\n#! SET max_phi pi\n#! SET min_psi -pi\n#! SET max_psi pi\n0.5 1.5 2.5\n0.25 1 2\n3 2 0.5\n"
	p := compute.FromFile("COLVAR")
	p.Options.Method, p.Preparation.Periodic = compute.PCA, []string{"PHI"}
	for preset, want := range map[compute.Preset]string{"": "treated PHI, psi as angles", compute.NoPreset: "treated PHI as an angle"} {
		p.Preparation.Preset = preset
		if notes, _ := runText(t, p, colvar); !strings.Contains(notes, want) {
			t.Errorf("%s lacks %q", notes, want)
		}
	}
}
