package dataset_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/unroll-app/unroll/compute/dataset"
)

// written is the matrix that scripts/format_samples.py gives to each format's own writer.
var written = mat.NewDense(6, 4, []float64{1, 0, 0, 2, 0, 3, 0, 0, 0, 0, 0, 0, 4, 0, 5, 0, 0, 6, 0, 7, 8, 0, 0, 9})

func sample(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata/formats", name))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := dataset.Read(t.Context(), "-", dataset.ReadOptions{Content: bytes.NewReader(content)}); err != nil && strings.Contains(err.Error(), "takes the library") {
		t.Skip(err)
	}
	return string(content)
}

func label(t *testing.T, d *dataset.Dataset, name string) (cells []string) {
	t.Helper()
	i := slices.IndexFunc(d.Labels, func(c dataset.Column) bool { return c.Name == name })
	if i < 0 {
		t.Fatalf("there is no label %q in %v", name, d.Labels)
	}
	for row := range d.Len() {
		cells = append(cells, d.Labels[i].Cell(row))
	}
	return cells
}

func assertMatrix(t *testing.T, d *dataset.Dataset, want mat.Matrix) {
	t.Helper()
	if !mat.Equal(d.Matrix(), want) {
		t.Errorf("got\n%v\nwant\n%v", mat.Formatted(d.Matrix()), mat.Formatted(want))
	}
}

func zipped(members ...string) string {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for member := range slices.Chunk(members, 2) {
		f, _ := w.Create(member[0])
		_, _ = f.Write([]byte(member[1]))
	}
	_ = w.Close()
	return packed.String()
}

func TestFormatsAsTheirWritersSaveThem(t *testing.T) {
	for name, want := range map[string]struct {
		sparse, counts, genes, class bool
		cells                        string
	}{
		"dense.npz":      {genes: true, class: true, cells: "cell"},
		"csr.npz":        {sparse: true},
		"csc.npz":        {sparse: true},
		"coo.npz":        {sparse: true},
		"coordinate.mtx": {sparse: true},
		"array.mtx":      {},
		"dense.mat":      {genes: true, class: true, cells: "cell"},
		"sparse.mat":     {sparse: true, cells: "cell"},
		"v73.mat":        {genes: true, class: true, cells: "cell"},
		"cells.h5ad":     {sparse: true, counts: true, genes: true, class: true, cells: "name"},
		"10x.h5":         {sparse: true, counts: true, genes: true, cells: "barcode"},
		"cells.loom":     {counts: true, genes: true, cells: "CellID"},
		"plain.h5":       {cells: "cell"},
		"table.parquet":  {genes: true, class: true, cells: "row"},
	} {
		t.Run(name, func(t *testing.T) {
			content := sample(t, name)
			d := read(t, content, dataset.ReadOptions{})
			assertMatrix(t, d, written)
			if (d.Sparse != nil) != want.sparse || (d.X == nil) != want.sparse || d.Counts != want.counts {
				t.Errorf("sparse is %v, and counts %v", d.Sparse != nil, d.Counts)
			}
			if want.genes {
				assertEqual(t, "features", d.Features, "Aa", "Bé", "Cc", "Dd")
			}
			if want.class {
				assertEqual(t, "class", d.Class, 0, 1, 0, 1, 1, 0)
			}
			if want.cells != "" {
				assertEqual(t, "names", label(t, d, want.cells), "c0", "c1", "c2", "c3", "c4", "c5")
			}
			if again := read(t, gzipped(content), d.Choices()); asCSV(t, again) != asCSV(t, d) {
				t.Errorf("gzipped, under %+v, it gives %q", d.Choices(), asCSV(t, again))
			}
			if name != "table.parquet" && name != "10x.h5" { // These hold more than the matrix.
				assertMatrix(t, read(t, content, dataset.ReadOptions{Transpose: true}), written.T())
			}
			if _, err := dataset.Read(t.Context(), file(t, "half", content[:len(content)*2/3]), dataset.ReadOptions{}); err == nil {
				t.Error("it is read though cut short")
			}
		})
	}
}

func TestSparseDataGoesThroughEveryStep(t *testing.T) {
	content := sample(t, "csr.npz")
	d := read(t, content, dataset.ReadOptions{Transpose: true, Ignore: []string{"2"}}).Subset([]int{1, 3})
	if got := asCSV(t, d); d.Sparse == nil || got != "x1,x3,x4,x5,x6,x2\n0,0,0,6,0,3\n2,0,0,7,9,0\n" {
		t.Errorf("got %q", got)
	}
	more, err := read(t, "1,2,3,4\n5,6,7,9\n", dataset.ReadOptions{}).ReadMore(t.Context(), file(t, "more", content))
	if err != nil || !mat.Equal(more.X, written) {
		t.Errorf("more rows: %v", err)
	}
	if d := read(t, content, dataset.ReadOptions{Standardize: new(true)}); !mat.Equal(d.Raw, written) {
		t.Error("standardising lost the values")
	}
	_, err = dataset.Read(t.Context(), file(t, "graph", "%%MatrixMarket matrix coordinate real symmetric\n3 3 1\n2 1 5\n"), dataset.ReadOptions{Distances: true})
	assertMentions(t, err, "distances are not given")
}

func TestChoosingAnArray(t *testing.T) {
	content := sample(t, "dense.npz")
	assertMentions(t, read(t, content, dataset.ReadOptions{}).Notes, "Took the data from X; there is also big.")
	assertMatrix(t, read(t, content, dataset.ReadOptions{Array: "big"}), mat.NewDense(9, 9, nil))
	for content, want := range map[string]string{content: "it has big, X", clean: "only one table"} {
		_, err := dataset.Read(t.Context(), file(t, "data", content), dataset.ReadOptions{Array: "Z"})
		assertMentions(t, err, `no array "Z"`, want)
	}
	stack := read(t, sample(t, "stack.mat"), dataset.ReadOptions{Transpose: true})
	assertMatrix(t, stack, written)
	assertEqual(t, "size", []image.Point{stack.Image}, image.Pt(2, 2))
}

func TestAnnData(t *testing.T) {
	d := read(t, sample(t, "cells.h5ad"), dataset.ReadOptions{Array: "half"})
	if d.Counts || d.Sparse.At(3, 2) != 2.5 {
		t.Errorf("the layer holds %v", mat.Formatted(d.Sparse))
	}
	assertEqual(t, "age", label(t, d, "age"), "1", "", "3", "4", "5", "6")
	stored := d.Subset([]int{0, 3}).Embeddings[0]
	assertEqual(t, stored.Name, stored.Coords.RawMatrix().Data, 0, 2, 5, 0)
}

func TestLinksOutOfAnHDF5FileAreNotFollowed(t *testing.T) {
	sample(t, "plain.h5")
	_, err := dataset.Read(t.Context(), "testdata/formats/plain.h5", dataset.ReadOptions{Array: "elsewhere"})
	assertMentions(t, err, "no array")
}

func TestParquetTypes(t *testing.T) {
	d := read(t, sample(t, "table.parquet"), dataset.ReadOptions{})
	assertEqual(t, "labels", []string{label(t, d, "seen")[0], label(t, d, "born")[0], label(t, d, "id")[5]},
		"2024-01-31 12:30:00", "1960-02-01", "1152921504606846981")

	d = read(t, sample(t, "lists.parquet"), dataset.ReadOptions{})
	assertRows(t, d.Subset([]int{1, 2, 3}).X, written.RawRowView(1), []float64{nan, nan, nan, nan}, written.RawRowView(3))
	assertMentions(t, d.Notes, "labels: cell, tokens", "bytes", "raw")
}

func TestTenXFolder(t *testing.T) {
	members := []string{
		"run/GSM1_matrix.mtx.gz", gzipped("%%MatrixMarket matrix coordinate integer general\n%\n3 2 3\n3 1 7\n1 1 5\n2 2 1\n"),
		"run/GSM1_genes.tsv", "E1\tAa\nE2\tAa\nE3\tID\n", "run/GSM1_barcodes.tsv.gz", gzipped("AC-1\nGT-1\n"),
	}
	root := t.TempDir()
	_ = os.Mkdir(filepath.Join(root, "run"), 0o700)
	for member := range slices.Chunk(members, 2) {
		_ = os.WriteFile(filepath.Join(root, member[0]), []byte(member[1]), 0o600)
	}
	for _, path := range []string{root, filepath.Join(root, members[0]), file(t, "run.zip", zipped(members...))} {
		d, err := dataset.Read(t.Context(), path, dataset.ReadOptions{})
		if err != nil {
			t.Fatal(err)
		}
		if got := asCSV(t, d); !d.Counts || got != "Aa,Aa (2),ID,barcode\n5,0,7,AC-1\n0,1,0,GT-1\n" {
			t.Errorf("%s gives %q", path, got)
		}
	}
	d := read(t, zipped(append(members, "run/qc.png", "x")...), dataset.ReadOptions{})
	assertMentions(t, d.Notes, "Skipped 1 file", "qc.png")
	members[5] = "AC-1\n"
	_, err := dataset.Read(t.Context(), file(t, "run.zip", zipped(members...)), dataset.ReadOptions{})
	assertMentions(t, err, "1 cells and 3 genes")
}

func TestZippedTable(t *testing.T) {
	for _, content := range []string{
		zipped("birds.csv", clean), zipped("a/", "", "__MACOSX/a/._b.csv", "x", "a/b.csv", clean, "README.txt", strings.Repeat("Read me. ", 50)),
	} {
		assertRows(t, read(t, content, dataset.ReadOptions{}).X, cleanRows...)
	}
	assertRows(t, read(t, zipped("a.csv", clean, "b.csv", "1,2\n"), dataset.ReadOptions{Array: "b.csv"}).X, []float64{1, 2})
}

func TestMatrixMarketSumsAndMirrors(t *testing.T) {
	if d := readCase(t, "counts.mtx", dataset.ReadOptions{}); d.Len() != 200 || len(d.Features) != 80 || d.Sparse.NNZ() != 4190 {
		t.Errorf("counts.mtx is %d × %d", d.Len(), len(d.Features))
	}
	assertMatrix(t, read(t, "%%MatrixMarket matrix array real skew-symmetric\n2 2\n1.5E1\n", dataset.ReadOptions{}), mat.NewDense(2, 2, []float64{0, -15, 15, 0}))
	rapid.Check(t, func(rt *rapid.T) {
		symmetry := rapid.SampledFrom([]string{"general", "symmetric"}).Draw(rt, "symmetry")
		field := rapid.SampledFrom([]string{"integer", "pattern"}).Draw(rt, "field")
		entries := rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(1, 4), 3, 3), 0, 20).Draw(rt, "entries")
		content, want := fmt.Sprintf("%%%%MatrixMarket matrix coordinate %s %s\r\n 4 4 %d\r\n", field, symmetry, len(entries)), mat.NewDense(4, 4, nil)
		for _, e := range entries {
			i, j, v := e[0]-1, e[1]-1, float64(e[2])
			if content += fmt.Sprintf("%d\t%d", e[0], e[1]); field == "pattern" {
				v = 1
			} else {
				content += fmt.Sprint("  ", v)
			}
			content += "\r\n"
			if want.Set(i, j, want.At(i, j)+v); symmetry == "symmetric" {
				want.Set(j, i, want.At(i, j))
			}
		}
		d, err := dataset.Read(t.Context(), "-", dataset.ReadOptions{Content: strings.NewReader(content)})
		if err != nil || !mat.Equal(d.Sparse, want) {
			rt.Fatalf("%q: %v", content, err)
		}
	})
}

func TestDamagedAndOversizedContainers(t *testing.T) {
	const banner = "%%MatrixMarket matrix coordinate real general\n"
	var bomb bytes.Buffer
	w := zip.NewWriter(&bomb)
	_, _ = w.CreateRaw(&zip.FileHeader{Name: "a.csv", Method: zip.Deflate, UncompressedSize64: 5 << 30})
	_ = w.Close()
	matlab := sample(t, "sparse.mat")
	for content, want := range map[string]string{
		banner + "2 2 1\n3 1 5\n":                                 "line 3",
		banner + "2 2 1\n1 1 5\n2 2 6\n":                          "beyond the entries",
		banner + "2 2 1000000\n1 1 5\n":                           "more entries than",
		banner + "60000000 2 0\n":                                 "50,000,000 rows",
		gzipped(banner + "9 9 9000000000\n"):                      "4 GiB",
		strings.Replace(banner, "real", "complex", 1) + "1 1 0\n": "complex",
		bomb.String():                           "4 GiB",
		zipped("a.zip", zipped("b.csv", clean)): "another archive",
		strings.Replace(matlab, string(binary.LittleEndian.AppendUint64(nil, 3|5<<32)), string(binary.LittleEndian.AppendUint64(nil, 3|9<<32)), 1): "indices",
	} {
		_, err := dataset.Read(t.Context(), file(t, "data", content), dataset.ReadOptions{})
		assertMentions(t, err, want)
	}
}

func TestPlumedDeclaresItsAngles(t *testing.T) {
	const colvar = "#! FIELDS d phi ene metad.bias\n#! SET min_phi -pi\n#! SET max_phi pi\n 0.5 1.5 2.5 3.5\n 0.25 1 2 3\n"
	d := read(t, colvar, dataset.ReadOptions{})
	assertEqual(t, "features", d.Features, "d", "phi")
	assertEqual(t, "periods", d.Periods, 0, 2*math.Pi)
}

func TestALabelIsNoAngle(t *testing.T) {
	_, err := read(t, "#! FIELDS d phi ene\n 0.5 1.5 2.5\n 0.25 1 2\n", dataset.ReadOptions{}).Feature("ene")
	assertMentions(t, err, `"ene" is a label`, "d, phi")
}

// tenX is an archive of two cells, which have a count of 1 and 2 for each gene.
func tenX(genes ...string) string {
	matrix := fmt.Sprintf("%%%%MatrixMarket matrix coordinate integer general\n%d 2 %d\n", len(genes), 2*len(genes))
	for j := range genes {
		matrix += fmt.Sprintf("%d 1 1\n%[1]d 2 2\n", j+1)
	}
	return zipped("matrix.mtx", matrix, "genes.tsv", strings.Join(genes, "\n"), "barcodes.tsv", "AC\nGT\n")
}

func TestASecondFileWithOtherGenes(t *testing.T) {
	d := read(t, tenX("a", "b", "c", "d", "reporter"), dataset.ReadOptions{Ignore: []string{"reporter"}})
	more, err := d.ReadMore(t.Context(), file(t, "more", tenX("p", "d", "c", "reporter", "b", "a", "q")))
	if err != nil {
		t.Fatal(err)
	}
	if got := asCSV(t, more); got != "a,b,c,d,reporter,barcode\n1,1,1,1,1,AC\n2,2,2,2,2,GT\n" {
		t.Errorf("got %q", got)
	}
	assertMentions(t, more.Notes, "Left out 2 features that data lacks: p, q.")
	_, err = d.ReadMore(t.Context(), file(t, "less", tenX("a", "c", "q")))
	assertMentions(t, err, "lacks 2 of the 4 features of data: b, d; give both files the same features")
}

func TestAnAnnotationIsReadOnlyByName(t *testing.T) {
	for name, want := range map[string]string{
		"unfinished.h5ad":  "AnnData file with no X",
		"annotations.h5ad": "only annotations or single columns: obsm/frame",
		"vectors.npz":      "only annotations or single columns: y, z",
	} {
		_, err := dataset.Read(t.Context(), file(t, name, sample(t, name)), dataset.ReadOptions{})
		assertMentions(t, err, want)
	}
	labelled := read(t, sample(t, "csr.npz"), dataset.ReadOptions{LabelFile: "testdata/formats/vectors.npz"})
	assertEqual(t, "class", labelled.Class, 0, 1, 0, 1, 1, 0)
	d := read(t, sample(t, "annotations.h5ad"), dataset.ReadOptions{Array: "frame"})
	assertMatrix(t, d, written.Slice(0, 6, 2, 4))
	assertEqual(t, "features", d.Features, "u", "v")
	if stored := d.Stored("frame"); stored == nil || !mat.Equal(stored, d.X) {
		t.Errorf("the data frame is offered as %v", stored)
	}
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	for name, unread := range map[string]string{"objects.npz": "kinds", "complex.mat": "Z"} {
		d := read(t, sample(t, name), dataset.ReadOptions{})
		assertMatrix(t, d, written)
		assertMentions(t, d.Notes, "no plain array of real numbers or of text: "+unread+".")
		_, err := dataset.Read(t.Context(), file(t, name, sample(t, name)), dataset.ReadOptions{Array: unread})
		assertMentions(t, err, "no plain array of real numbers under the name "+unread)
	}
}

func TestFoldersOfOtherFormatsAreNamed(t *testing.T) {
	for name, want := range map[string]string{"zarr.json": "Zarr store", ".zgroup": "Zarr store", "part-0.parquet": "Parquet parts"} {
		_, err := dataset.Read(t.Context(), filepath.Dir(file(t, name, "{}")), dataset.ReadOptions{})
		assertMentions(t, err, want)
	}
}
