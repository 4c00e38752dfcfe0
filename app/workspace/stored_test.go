package workspace

import (
	"strings"
	"testing"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

func TestAStoredEmbeddingIsAView(t *testing.T) {
	const cells = "../../compute/dataset/testdata/formats/cells.h5ad"
	d, err := dataset.Read(t.Context(), cells, dataset.ReadOptions{})
	if err != nil && strings.Contains(err.Error(), "takes the library") {
		t.Skip(err)
	}
	launch := roll(10, compute.PCA)
	launch.Pipeline = compute.Pipeline{Source: compute.Source{Path: cells}}
	launch.Pipeline.Preparation.Rows = []int{0, 1, 3, 4, 5}
	w := opened(t, launch)
	w.History.Change(func(s *Setup) { s.Stored = []string{"X_umap"} })
	await(t, w, w.Grid.Ready)
	v := w.Grid.Views[1]
	if v.Err != nil || v.Result.Coords.At(2, 0) != d.Stored("X_umap").At(3, 0) || !strings.HasSuffix(w.Command(v), "--embedding X_umap") {
		t.Errorf("got %v, %v", v.Result, v.Err)
	}
}
