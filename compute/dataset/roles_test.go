package dataset_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/unroll-app/unroll/compute/dataset"
)

func TestNamesThatKeepNumbersOutOfTheDistances(t *testing.T) {
	for wanted, names := range map[int]string{
		1: "|id|ID|index|Sample Number|sample_id|customerID|sampleid|Unnamed: 0|No.|LABEL|Class|target|true1|year|Date|ID#|row.names|level_0|class_label",
		2: "x|t|step|acid|number of legs|years employed|grid",
	} {
		for name := range strings.SplitSeq(names, "|") {
			if d := read(t, name+",y\n1,0.5\n2,0.25\n3,1.5\n", dataset.ReadOptions{}); len(d.Features) != wanted {
				t.Errorf("with a column %q the features are %q", name, d.Features)
			}
		}
	}
	assertEqual(t, "measured", read(t, "index,pain index\n1.5,3\n2.5,3\n", dataset.ReadOptions{}).Features, "index", "pain index")
}

func TestRowNumbers(t *testing.T) {
	assertEqual(t, "two levels of index", read(t, ",,a,b\n0,0,1.5,1\n0,1,2.5,7\n1,0,4,2\n", dataset.ReadOptions{}).Features, "a", "b")

	var rows strings.Builder
	for i := range 12 {
		fmt.Fprintf(&rows, "%d,%d.5,0.25\n", i+1, i*i)
	}
	d := read(t, "X,a,b\n"+rows.String(), dataset.ReadOptions{})
	assertEqual(t, "a counter", d.Features, "a", "b")
	assertMentions(t, d.Notes, "counts rows or steps: X")
	assertEqual(t, "numbered columns", read(t, "1,2,3\n"+rows.String(), dataset.ReadOptions{}).Features, "2", "3")
}

func TestClassAndTarget(t *testing.T) {
	const table = "site,x,species,target,code\nn,1,b,0.5,007\nn,2,a,1.5,008\ns,3,NA,2.5,009\ns,4,b,3.5,010\ns,5,a,4.5,011\n"
	d := read(t, table, dataset.ReadOptions{Ignore: []string{"CODE"}})
	assertEqual(t, "classes", d.Class, 1, 0, -1, 1, 0)
	assertEqual(t, "names", d.ClassNames, "a", "b")
	assertEqual(t, "target", d.Target, 0.5, 1.5, 2.5, 3.5, 4.5)
	assertEqual(t, "spelling", d.Labels[3].Text, "007", "008", "009", "010", "011")
	assertMentions(t, d.Notes, "1 feature: x.", "species (the class)")

	d = read(t, table, dataset.ReadOptions{Columns: []string{"target", "5"}, Label: "site", Target: "x"})
	assertEqual(t, "chosen features", d.Features, "target", "code")
	assertEqual(t, "chosen classes", d.Class, 0, 0, 1, 1, 1)
	assertEqual(t, "chosen target", d.Target, 1, 2, 3, 4, 5)

	for want, o := range map[string]dataset.ReadOptions{
		"the columns are site, x": {Label: "kind"},
		"numeric target":          {Target: "site"},
		"not a number":            {Columns: []string{"site"}},
		"numeric feature":         {Ignore: []string{"x", "code"}},
	} {
		_, err := dataset.Read(t.Context(), file(t, "data", table), o)
		assertMentions(t, err, want)
	}
}

func TestPreviewOfATableWithATypo(t *testing.T) {
	table, err := dataset.ReadTable(t.Context(), file(t, "data", "id,a,a,class\n1,2,3,p\n2,4,oops,q\n3,5,6,p\n"), dataset.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	roles, _ := table.Roles(dataset.ReadOptions{})
	assertEqual(t, "roles", roles, dataset.Label, dataset.Feature, dataset.Feature, dataset.Class)
	assertEqual(t, "row", table.Row(1), "2", "4", "oops", "q")
	if _, err := table.Dataset(t.Context(), dataset.ReadOptions{Ignore: []string{"a (2)"}}); err != nil {
		t.Error(err)
	}
}

func TestNumericLabelsLoseTheirLocalStyle(t *testing.T) {
	d := read(t, "x;target\n1,5;-0,25\n2,5;1.234\n3,5;NA\n", dataset.ReadOptions{})
	assertEqual(t, "spelling", d.Labels[0].Text, "-0.25", "1234", "NA")
}

func TestMixedColumnIsNotSilentlyALabel(t *testing.T) {
	d := read(t, "a,dose,ticket\n1,5 mg,12\n2,6 mg,A7\n3,7 mg,B2\n4,8 mg,31\n", dataset.ReadOptions{})
	assertMentions(t, d.Notes, `line 2, column "dose" holds "5 mg"`, `line 3, column "ticket"`)
}

func TestMissingValues(t *testing.T) {
	d := read(t, "a,b,rare\n1,2,\nNA,4,\n5,6,7\n7,#N/A,\n9,1,\n", dataset.ReadOptions{})
	assertRows(t, d.X, []float64{1, 2}, []float64{nan, 4}, []float64{5, 6}, []float64{7, nan}, []float64{9, 1})
	assertMentions(t, d.Notes, `Left out "rare"`)

	// No column is mostly empty, but together they leave no row whole.
	gappy := "a,b,c,d\n" + strings.Repeat("1,,3,4\n2,3,,5\n3,4,5,\n", 10)
	assertEqual(t, "gappy", read(t, gappy, dataset.ReadOptions{}).Features, "a", "d")
}

func TestStandardizing(t *testing.T) {
	const rows = "\n1,10,1000,0.1\n2,12,3000,0.1\n3,14,5000,0.1\n"
	z := math.Sqrt(1.5)
	d := read(t, "length,depth,mass,dose"+rows, dataset.ReadOptions{})
	assertRows(t, d.X, []float64{-z, -z, -z, 0}, []float64{0, 0, 0, 0}, []float64{z, z, z, 0})
	assertMentions(t, d.Notes, "mass spreads 2000 times as widely as length")
	var saved strings.Builder
	if err := d.WriteCSV(&saved); err != nil || saved.String() != "length,depth,mass,dose"+rows {
		t.Errorf("saved as %q, %v", saved.String(), err)
	}

	for _, header := range []string{"", "x,y,z,w", "x1,x2,x3,x4", "pixel_0_0,pixel_0_1,pixel_1_0,pixel_1_1", "0,1,2,3", "pos_x,pos_y,V1,V2"} {
		if read(t, header+rows, dataset.ReadOptions{}).Standardized {
			t.Errorf("%q is standardised", header)
		}
		if !read(t, header+rows, dataset.ReadOptions{Standardize: new(true)}).Standardized {
			t.Errorf("%q is not standardised on request", header)
		}
	}
	if read(t, "length,depth,mass,dose"+rows, dataset.ReadOptions{Standardize: new(false)}).Standardized {
		t.Error("standardised against the options")
	}
	for ratio, want := range map[int]bool{29: false, 31: true} {
		if d := read(t, fmt.Sprintf("age,pay\n0,0\n1,%d\n", ratio), dataset.ReadOptions{}); d.Standardized != want {
			t.Errorf("at %d times, standardised is %v", ratio, d.Standardized)
		}
	}
}

func TestReadMoreKeepsColumnsAndScales(t *testing.T) {
	d := read(t, "id,age,pay\n1,10,1000\n2,30,5000\n", dataset.ReadOptions{})
	for _, content := range []string{"PAY,extra,age\n7000,1,20\n", "20,7000\n", "9,20,7000\n"} {
		more, err := d.ReadMore(t.Context(), file(t, "more", content))
		if err != nil {
			t.Fatal(err)
		}
		assertRows(t, more.X, []float64{0, 2})
	}
	for content, want := range map[string]string{"age,wage\n1,2\n": "1 of the 2 features of data: pay", "1,2,3,4\n": "4 features"} {
		_, err := d.ReadMore(t.Context(), file(t, "more", content))
		assertMentions(t, err, want)
	}
}

func TestTranspose(t *testing.T) {
	d := read(t, "gene,s1,s2,s3\nA,1,2,3\nB,4,5,6.5\n", dataset.ReadOptions{Transpose: true})
	assertRows(t, d.X, []float64{1, 4}, []float64{2, 5}, []float64{3, 6.5})
	assertEqual(t, "features", d.Features, "A", "B")
	assertEqual(t, "samples", d.Labels[0].Text, "s1", "s2", "s3")
	assertRows(t, read(t, "1 2 3\n4 5 7\n", dataset.ReadOptions{Transpose: true}).X, []float64{1, 4}, []float64{2, 5}, []float64{3, 7})

	const fromPandas = "0,1,2\n1.5,2,7\n4,5,6\n"
	d = read(t, fromPandas, dataset.ReadOptions{Transpose: true})
	assertRows(t, d.X, []float64{1.5, 4}, []float64{2, 5}, []float64{7, 6})
	assertMentions(t, d.Notes, "line 1 as column names")
	assertRows(t, read(t, fromPandas, dataset.ReadOptions{Transpose: true, Header: new(false)}).X, []float64{0, 1.5, 4}, []float64{1, 2, 5}, []float64{2, 7, 6})
}

func TestSampleSaysWhichRowsItKept(t *testing.T) {
	d := read(t, "1\n2\n3\n4\n5\n6\n7\n8\n", dataset.ReadOptions{Sample: 3, Seed: 1})
	if d.Len() != 3 {
		t.Fatalf("%d rows", d.Len())
	}
	assertEqual(t, "row numbers", d.Labels[0].Numbers, d.X.RawMatrix().Data...)
}

func TestDistanceMatrices(t *testing.T) {
	for _, content := range []string{
		"0,1,2\n1,0,1.5\n2,1.5,0\n", "0,1,2\n0,1,2\n1,0,1.5\n2,1.5,0\n", ",0,1,2\n0,0,1,2\n1,1,0,1.5\n2,2,1.5,0\n",
		"5,7,9\n0,1,2\n1,0,1.5\n2,1.5,0\n", "town,id,class,c\nid,0,1,2\nclass,1,0,1.5\nc,2,1.5,0\n", "id,a,b,c\n1,0,1,2\n2,1,0,1.5\n3,2,1.5,0\n",
	} {
		d := read(t, content, dataset.ReadOptions{Distances: true})
		assertRows(t, d.X, []float64{0, 1, 2}, []float64{1, 0, 1.5}, []float64{2, 1.5, 0})
		assertRows(t, d.Subset([]int{0, 2}).X, []float64{0, 2}, []float64{2, 0})
	}
	_, err := dataset.Read(t.Context(), file(t, "data", "0,3,2\n3,0,1\n"), dataset.ReadOptions{Distances: true})
	assertMentions(t, err, "square")
}

func TestLabelFile(t *testing.T) {
	const vectors = "1\t2\n3\t4\n5\t7\n"
	for _, c := range [][2]string{
		{"metadata.tsv", "a, b\nc 1\na, b\n"}, {"metadata.tsv", "word\tlabel\nu\tp\nv\tq\nw\tp\n"},
		{"labels.csv", "class\n3\n8\n3\n"}, {"labels.txt", "3\n8\n3\n"}, {"labels", "\x00\x00\x08\x01\x00\x00\x00\x03\x03\x08\x03"},
	} {
		d := read(t, vectors, dataset.ReadOptions{LabelFile: file(t, c[0], c[1])})
		assertEqual(t, c[1], d.Class, 0, 1, 0)
		assertEqual(t, "features", d.Features, "x1", "x2")
	}
	// A header must not stand in for the line that is absent.
	for _, content := range []string{"a\nb\n", "label\na\nb\n", "word\tcount\na\t1\nb\t2\n", "word,count\na,1\nb,2\n"} {
		_, err := dataset.Read(t.Context(), file(t, "data", vectors), dataset.ReadOptions{LabelFile: file(t, "short", content)})
		assertMentions(t, err, "short", "2 rows", "has 3")
	}
}

func TestAnyWordCanBeALabel(t *testing.T) {
	words := []string{"the", `"`, "#", "", ",", `"`, "// a", "total"}
	vectors, lines := strings.Repeat("1\t2\n", len(words)), strings.Join(words, "\n")+"\n"
	for _, content := range []string{lines, lines + "\n", "word\tcount\n" + replace(lines, "\n", "\t7\n")} {
		d := read(t, vectors, dataset.ReadOptions{LabelFile: file(t, "metadata.tsv", content)})
		assertEqual(t, content, d.Labels[0].Text, words...)
	}
}

func FuzzDataset(f *testing.F) {
	f.Add("id,a,b,class\n1,2,NA,p\n2,4,5000,q\n", byte(0))
	f.Add(",x,true1\n0,1e300,\n1,-1e300,2\n", byte(8))
	f.Fuzz(func(t *testing.T, content string, flags byte) {
		o := dataset.ReadOptions{Content: strings.NewReader(content), Transpose: flags&1 != 0, Distances: flags&2 != 0, Sample: int(flags >> 6)}
		if flags&4 != 0 {
			o.Label = "1"
		}
		if flags&8 != 0 {
			o.Standardize = new(true)
		}
		d, err := dataset.Read(t.Context(), "data", o)
		if err != nil {
			if strings.Contains(err.Error(), "runtime error") {
				t.Fatal(err)
			}
			return
		}
		var out strings.Builder
		if err := d.WriteCSV(&out); err != nil || strings.Count(out.String(), "\n") <= d.Len() {
			t.Fatalf("%d rows written as %q, %v", d.Len(), out.String(), err)
		}
	})
}

func TestClassesSortNaturally(t *testing.T) {
	want := []string{"B cell", "CD4+", "CD8+", "CD14+", "t0", "t1", "t2", "t10", "t100", "type 0 b", "type 1 a", "Type 2", "type 10", "unknown", "Zebra"}
	shuffled := append(slices.Clone(want), "")
	slices.Reverse(shuffled)
	class, names := dataset.Column{Text: shuffled}.Classes()
	assertEqual(t, "names", names, want...)
	assertEqual(t, "classes", class[:3], -1, 14, 13)
}
