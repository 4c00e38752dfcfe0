package dataset_test

import (
	"encoding/csv"
	"io"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/unroll-app/unroll/compute/dataset"
)

func TestGeneratedFileReadsBack(t *testing.T) {
	want := generate(t, dataset.Spec{Name: "scaling", Level: 1000, N: 100_000}) // several rounds of blocks
	var saved strings.Builder
	if err := want.WriteCSV(&saved); err != nil || !strings.HasPrefix(saved.String(), "x1,x2,x3,true1,true2,class\n") {
		t.Fatalf("%.40s, %v", saved.String(), err)
	}
	got := read(t, saved.String(), dataset.ReadOptions{})
	if !mat.Equal(got.X, want.X) || !mat.Equal(got.Truth, want.Truth) {
		t.Error("the numbers changed")
	}
	assertEqual(t, "class", got.Class, want.Class...)
	assertEqual(t, "target", got.Target, want.Target...)
}

func TestEmbeddingReadsBackExactly(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		rows, dims := rapid.IntRange(2, 9).Draw(rt, "rows"), rapid.IntRange(1, 3).Draw(rt, "dims")
		want := mat.NewDense(rows, dims, rapid.SliceOfN(rapid.Float64(), rows*dims, rows*dims).Draw(rt, "values"))
		want.SetRow(rapid.IntRange(0, rows-1).Draw(rt, "unplaced"), []float64{nan, nan, nan}[:dims])
		var saved strings.Builder
		if err := (&dataset.Dataset{X: want}).WriteEmbedding(&saved, want); err != nil {
			rt.Fatal(err)
		}
		got, err := dataset.ReadEmbedding(t.Context(), file(t, "out.csv", saved.String()))
		if err != nil || len(got.X.RawMatrix().Data) != rows*dims {
			rt.Fatalf("%q gives %v, %v", saved.String(), got, err)
		}
		for i, v := range want.RawMatrix().Data {
			if back := got.X.RawMatrix().Data[i]; back != v && !(math.IsNaN(back) && math.IsNaN(v)) {
				rt.Fatalf("%v came back as %v", v, back)
			}
		}
	})
}

func TestOtherToolsEmbeddings(t *testing.T) {
	for _, content := range []string{",UMAP1,UMAP2,label\n0,1,2000,5\n1,3,-4000,6\n", "1 2000\n3 -4000\n", "dim0,dim1\n1,2000\n3,-4000\n", "dim1,dim2,age\n1,2000,7\n3,-4000,8\n"} {
		got, err := dataset.ReadEmbedding(t.Context(), file(t, "umap.csv", content))
		if err != nil {
			t.Fatal(err)
		}
		assertRows(t, got.X, []float64{1, 2000}, []float64{3, -4000})
	}
}

func TestLabelsStayText(t *testing.T) {
	labels := []string{"=1+1", "@SUM(A1)", "-2+3", " +x", "-2.5", "a,\"b\"\nc", "a;=b"}
	d := &dataset.Dataset{X: mat.NewDense(len(labels), 1, nil), Labels: []dataset.Column{{Name: "=name", Text: labels}, {Name: "dim2", Text: labels}}}
	var saved strings.Builder
	if err := d.WriteEmbedding(&saved, d.X); err != nil {
		t.Fatal(err)
	}
	records, err := csv.NewReader(strings.NewReader(saved.String())).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	assertEqual(t, "header", records[0], "dim1", "'=name", "input_dim2")
	for i, want := range []string{"'=1+1", "'@SUM(A1)", "'-2+3", "' +x", "-2.5", labels[5], labels[6]} {
		assertEqual(t, "row", records[i+1], "0", want, want)
	}
}

func BenchmarkWriteMillionRows(b *testing.B) {
	d, _ := dataset.Generate(b.Context(), dataset.Spec{Name: "density", N: 1_000_000})
	for b.Loop() {
		if err := d.WriteCSV(io.Discard); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkReadCSV(b *testing.B) {
	d, _ := dataset.Generate(b.Context(), dataset.Spec{Name: "density", N: 1_000_000})
	var saved strings.Builder
	_ = d.WriteCSV(&saved)
	path := file(b, "roll.csv", saved.String())
	b.SetBytes(int64(saved.Len()))
	for b.Loop() {
		if _, err := dataset.Read(b.Context(), path, dataset.ReadOptions{}); err != nil {
			b.Fatal(err)
		}
	}
}
