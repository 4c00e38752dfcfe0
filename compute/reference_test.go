package compute_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/compute/internal/backend/backendtest"
)

// referenceCase is one line of testdata/reference.json, which scripts/reference.py writes.
type referenceCase struct {
	Name, Data, Metric string
	compute.Options
}

func TestMethodsMatchIndependentReferences(t *testing.T) {
	manifest, err := os.ReadFile("testdata/reference.json")
	if err != nil {
		t.Fatal(err)
	}
	var cases []referenceCase
	if err := json.Unmarshal(manifest, &cases); err != nil {
		t.Fatal(err)
	}
	ones, err := dataset.Generate(t.Context(), dataset.Spec{Name: "mnist-ones", N: 400})
	if err != nil {
		t.Fatal(err)
	}
	inputs := map[string]*mat.Dense{"roll": referenceArray(t, "roll"), "ones": ones.X}

	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			var config compute.Config
			if c.Metric != "" {
				if config.Metric, err = compute.ParseMetric(c.Metric); err != nil {
					t.Fatal(err)
				}
			}
			data, err := compute.Prepare(t.Context(), inputs[c.Data], config)
			if err != nil {
				t.Fatal(err)
			}
			got, err := data.Embed(t.Context(), c.Options)
			if err != nil {
				t.Fatal(err)
			}
			if !got.Converged {
				t.Errorf("not converged: residual %g", got.Residual)
			}
			if gap := backendtest.Gap(got.Coords, referenceArray(t, c.Name)); gap > 1e-3 {
				t.Errorf("%.2g from the reference, want at most 1e-3", gap)
			}
		})
	}
}

func referenceArray(t *testing.T, name string) *mat.Dense {
	t.Helper()
	d, err := dataset.Read(t.Context(), filepath.Join("testdata", name+".npy"), dataset.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return d.X
}
