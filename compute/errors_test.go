package compute_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

func TestAPipelineFailsWithTheKindOfItsFault(t *testing.T) {
	ragged := filepath.Join(t.TempDir(), "ragged.csv")
	if err := os.WriteFile(ragged, []byte("a,b\n1,2\n3,4,5,6\n7,8\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		pipeline compute.Pipeline
		want     compute.ErrorKind
	}{
		"missing file":     {compute.FromFile(ragged + ".gone"), compute.BadData},
		"ragged file":      {compute.FromFile(ragged), compute.BadData},
		"unknown data set": {compute.FromSpec(dataset.Spec{Name: "none"}), compute.BadOption},
		"unknown metric":   {compute.Pipeline{Metric: 9}, compute.BadOption},
		"row beyond":       {compute.Pipeline{Preparation: compute.Preparation{Rows: []int{1 << 20}}}, compute.BadOption},
	} {
		_, _, err := compute.Runner{}.Run(t.Context(), c.pipeline)
		if typed, ok := errors.AsType[*compute.Error](err); !ok || typed.Kind != c.want {
			t.Errorf("%s: got %#v, want an error of the kind %q", name, err, c.want)
		}
	}
}
