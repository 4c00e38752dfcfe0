package dataset_test

import (
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/dataset"
)

func pair(t *testing.T, d *dataset.Dataset, path string) *dataset.Dataset {
	t.Helper()
	embedding, err := dataset.ReadEmbedding(t.Context(), path)
	if err == nil {
		embedding, err = d.Pair(embedding, nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	return embedding
}

func TestFilesThatNameTheirRowsPairByName(t *testing.T) {
	d := readCase(t, "join-data.csv", dataset.ReadOptions{LabelFile: "testdata/join-labels.csv"})
	embedding := pair(t, d, "testdata/join-embedding.csv")
	for i := range d.Len() {
		if isHigh := d.ClassNames[d.Class[i]] == "high"; isHigh != (d.X.At(i, 0) > 0) || embedding.X.At(i, 1) != d.X.At(i, 1) {
			t.Fatalf("row %d is paired with another", i)
		}
	}
}

func TestLabelsPairByAnyKindOfName(t *testing.T) {
	const named, numbered = "cell,a\np,1\nq,2\nr,3\n", "id,a\n7,1\n5,2\n9,3\n"
	for _, c := range [][3]string{
		{named, ",type\nr,R\np,P\nq,Q\n", "P Q R"},
		{named, "r,R\np,P\nq,Q\n", "P Q R"},
		{named, "r,R\ns,S\np,P\nq,Q\n", "P Q R"},
		{named, "cell\ttype\nr\tR\np\tP\n", "P  R"},
		{named, "cell,type\nr,R\np,P\n", "P  R"},
		{numbered, "id,type\n5.0,Q\n9.0,R\n7.0,P\n", "P Q R"},
		{numbered, "sample_id,type\n5,Q\n9,R\n7,P\n", "P Q R"},
		{"code,a\n7,1\n5,2\n9,3\n", "code,type\n5,Q\n9,R\n7,P\n", "P Q R"},
		{"donor,a\nq,1\np,2\nq,3\n", "donor,type\np,P\nq,Q\n", "Q P Q"},
		{",a\n0,1\n1,2\n2,3\n", ",type\n2,R\n0,P\n1,Q\n", "P Q R"},
		{",a\n0,1\n1,2\n2,3\n", "index,type\n2,R\n0,P\n1,Q\n", "P Q R"},
		{",a\n7,1\n5,2\n9,3\n", ",type\n0,P\n1,Q\n2,R\n", "P Q R"},
	} {
		d := read(t, c[0], dataset.ReadOptions{LabelFile: file(t, "labels", c[1])})
		assertEqual(t, c[1], d.Labels[len(d.Labels)-1].Text, strings.Split(c[2], " ")...)
		assertEqual(t, "features", d.Features, "a")
	}

	d := read(t, named, dataset.ReadOptions{LabelFile: file(t, "labels", "cell,type\nr,R\np,P\ns,S\n")})
	assertMentions(t, d.Notes, "in labels for 1 row of data: q", "in data for 1 row of labels: s")

	o := dataset.ReadOptions{LabelFile: file(t, "labels", "cell,type\nr-1,R\np-1,P\nq-1,Q\n")}
	_, err := dataset.Read(t.Context(), file(t, "data", named), o)
	assertMentions(t, err, "no name is in both", `"r-1"`)
	o.PairByName = new(false)
	assertEqual(t, "by position", read(t, named, o).Labels[2].Text, "R", "P", "Q")
}

func TestRowsWithNoName(t *testing.T) {
	const data = "cell,a\np,1\n,2\nq,3\nNA,4\nr,5\n"
	for labels, want := range map[string]string{
		"cell,type\np,P\n,X\nq,Q\n,Y\nr,R\n": "P X Q Y R",
		"cell,type\nr,R\n,Y\nq,Q\n,X\np,P\n": "P  Q  R",
	} {
		d := read(t, data, dataset.ReadOptions{LabelFile: file(t, "labels", labels)})
		assertEqual(t, labels, d.Labels[1].Text, strings.Split(want, " ")...)
	}
}

func TestNamesThatCannotPairAreNotPassedOver(t *testing.T) {
	for _, c := range [][3]string{
		{",a\nAC-1,1\nGT-1,2\n", ",type\nGT.1,G\nAC.1,A\n", "no name is in both"},
		{"barcode,a\nAC-1,1\nGT-1,2\n", ",type\nGT,G\nAC,A\n", "no name is in both"},
		{"donor,a\np,1\np,2\nq,3\nq,4\n", "donor,type\nq,C\np,A\nq,D\np,B\n", "another order"},
		{",a\n2,1\n0,2\n1,3\n", ",type\n0,P\n1,Q\n2,R\n", "the same numbers"},
		{",a\n0,1\n1,2\n2,3\n", "id,type\n2,R\n0,P\n1,Q\n", "the same numbers"},
	} {
		_, err := dataset.Read(t.Context(), file(t, "data", c[0]), dataset.ReadOptions{LabelFile: file(t, "labels", c[1])})
		assertMentions(t, err, c[2])
	}
	asked := dataset.ReadOptions{LabelFile: file(t, "labels", ",type\n0,P\n1,Q\n2,R\n"), PairByName: new(true)}
	assertEqual(t, "by a plain index", read(t, ",a\n2,1\n0,2\n1,3\n", asked).Labels[1].Text, "R", "P", "Q")
	assertEqual(t, "by an identifier", read(t, "id,a\n2,1\n0,2\n1,3\n", asked).Labels[1].Text, "R", "P", "Q")
}

func TestOurOwnOutputPairsDespiteItsApostrophes(t *testing.T) {
	d := read(t, "cell,a\n-ve,1\n+ve,2\n=x,3\n", dataset.ReadOptions{})
	var saved strings.Builder
	if err := d.Subset([]int{0, 2}).WriteEmbedding(&saved, mat.NewDense(2, 1, []float64{10, 30})); err != nil {
		t.Fatal(err)
	}
	embedding := pair(t, d, file(t, "embedding", saved.String()))
	assertRows(t, embedding.X, []float64{10}, []float64{nan}, []float64{30})
	assertMentions(t, embedding.Notes, "1 row of data: +ve")
}
