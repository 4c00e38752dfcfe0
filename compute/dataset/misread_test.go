package dataset_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/unroll-app/unroll/compute/dataset"
)

func readCase(t *testing.T, name string, o dataset.ReadOptions) *dataset.Dataset {
	t.Helper()
	d, err := dataset.Read(t.Context(), filepath.Join("testdata", name), o)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestFilesThatInviteAMisreading(t *testing.T) {
	for name, want := range map[string]struct {
		rows     int
		features string
		row      int
		starts   []float64
		note     string
	}{
		"mesh.obj":              {300, "x y z", 0, []float64{-8.857083, 19.037665, -4.388853}, "vertex"},
		"mesh.ply":              {300, "x y z", 1, []float64{5.05692, 16.25499, -10.276}, "intensity"},
		"header-doses.csv":      {30, "0 0.5 1 2", 0, []float64{-1.319}, "line 1 as column names"},
		"header-descending.csv": {30, "4000 3900", 0, []float64{0.498382}, "line 1 as column names"},
		"counter-from-r.csv":    {300, "a b c", 0, []float64{-8.85708}, "counts rows or steps: X"},
		"thousands-dots.csv":    {300, "a b c", 1, []float64{1215, 452, 9}, "separate thousands"},
		"thousands-commas.csv":  {300, "a b c", 0, []float64{1581, 250, 459}, "separate thousands"},
		"stray-quotes.tsv":      {30, "a b", 3, []float64{0.294, -0.188}, ""},
		"compact-dates.xlsx":    {30, "a b c", 0, []float64{-1.738}, "labels: taken"},
		"first-row-missing.csv": {30, "a b c d", 1, []float64{2.4}, ""},
		"empty-column.csv":      {50, "x1 x3 x4", 0, nil, "no values: x2"},
		"pictures":              {30, "x1", 0, nil, ""},
		"other-writer.npy":      {40, "x1 x2 x3 x4", 0, []float64{-1.738, -1.337}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			d := readCase(t, name, dataset.ReadOptions{})
			if d.Len() != want.rows || !strings.HasPrefix(strings.Join(d.Features, " "), want.features) {
				t.Fatalf("%d rows of %v", d.Len(), d.Features)
			}
			assertEqual(t, "values", d.X.RawRowView(want.row)[:len(want.starts)], want.starts...)
			assertMentions(t, d.Notes, want.note)
			if again := readCase(t, name, d.Choices()); asCSV(t, again) != asCSV(t, d) {
				t.Errorf("its choices %+v read it otherwise", d.Choices())
			}
		})
	}
}

// table has a header, then 60 rows of the given cells and of three random measurements.
func table(header string, cells func(row int) string) string {
	random := rand.New(rand.NewPCG(1, 2))
	text := header + "\n"
	for i := range 60 {
		text += fmt.Sprintf("%s,%.4f,%.4f,%.4f\n", cells(i), random.NormFloat64(), random.NormFloat64(), random.NormFloat64())
	}
	return text
}

func TestCountersAreKnownByTheirValues(t *testing.T) {
	shuffled := rand.New(rand.NewPCG(3, 4)).Perm(80)
	one := func(value func(i int) any) func(int) string {
		return func(i int) string { return fmt.Sprint(value(i)) }
	}
	lattice := func(i int) string { return fmt.Sprintf("%d,%d", i/10, i%10) }
	for name, c := range map[string]struct {
		header string
		cells  func(int) string
		kept   string
	}{
		"from 1000":             {"q", one(func(i int) any { return 1000 + i }), ""},
		"in fifties":            {"q", one(func(i int) any { return 50 * i }), ""},
		"down":                  {"q", one(func(i int) any { return 60 - i }), ""},
		"newest first":          {"q", one(func(i int) any { return 9000 - 60*i }), ""},
		"an uneven clock":       {"time", one(func(i int) any { return float64(i) + math.Sin(float64(i))/3 }), ""},
		"R's X, apart from a Y": {"X,p,Y", func(i int) string { return fmt.Sprint(i+1, ",", math.Cos(float64(i)), ",", math.Sin(float64(i))) }, "p Y "},
		"with gaps":             {"q", one(func(i int) any { return slices.Sorted(slices.Values(shuffled[:60]))[i] }), ""},
		"shuffled":              {"q", one(func(i int) any { return shuffled[i] }), ""},
		"restarting":            {"q", one(func(i int) any { return i % 17 }), ""},
		"a clock":               {"q", func(i int) string { return fmt.Sprintf("%.4f", float64(i)/30) }, ""},
		"runs and steps":        {"run,step", lattice, ""},
		"doses and steps":       {"dose,step", func(i int) string { return fmt.Sprintf("%d,%d", 5*(i/10), i%10) }, "dose "},
		"cases numbered apart":  {"id,low", func(i int) string { return fmt.Sprintf("%d,%d", (i+20)%60, i/40) }, "low "},
		"a count of noes":       {"smoking_yes_cancer_no", one(func(i int) any { return 7 * shuffled[i] }), "smoking_yes_cancer_no "},
		"a grid":                {"p,q", lattice, "p q "},
		"rows and columns":      {"row,col", lattice, "row col "},
		"an axis":               {"x,y", func(i int) string { return fmt.Sprint(i, ",", math.Sin(float64(i))) }, "x y "},
		"a helix's height":      {"p,q", func(i int) string { return fmt.Sprint(math.Sin(float64(i)), ",", float64(i)/8) }, "p q "},
		"sorted ages":           {"q", one(func(i int) any { return 20 + 2*i/3 }), "q "},
		"sorted prices":         {"q", one(func(i int) any { return 100 + i*i }), "q "},
		"ages year by year":     {"q", one(func(i int) any { return shuffled[i/6] + i%6 }), "q "},
	} {
		d := read(t, table(c.header+",a,b,c", c.cells), dataset.ReadOptions{})
		assertEqual(t, name, d.Features, strings.Fields(c.kept+"a b c")...)
	}
}

func TestHeadersOfNumbers(t *testing.T) {
	gene := func(i int) string { return fmt.Sprintf("g%d", i) }
	for header, rows := range map[string]int{
		"gene,10,1,0.1": 60, "gene,7031,1187,5240": 60, "Screen,,,\ngene,0,0.5,2": 60,
		`"g1","0.3","0.1","0.7"`: 60, "g,0.1234,0.5678,0.9012": 61, "blank,0,0,0": 61, "g99,0,1,1.05": 61, "g99,70.1234,11.8712,52.4012": 61,
	} {
		if d := read(t, table(header, gene), dataset.ReadOptions{}); d.Len() != rows {
			t.Errorf("under %q there are %d rows, want %d", header, d.Len(), rows)
		}
	}
	const plumed = "#! FIELDS d1 phi psi ene\n#! SET min_phi -pi\n 0.5 1.5 2.5 3.5\n 0.25 1 2 3\n"
	assertEqual(t, "fields", read(t, plumed, dataset.ReadOptions{Columns: []string{"phi", "psi"}}).X.RawRowView(0), 1.5, 2.5)
}

func TestRowsOfBareSeparators(t *testing.T) {
	for content, rows := range map[string]int{
		"a,b\n,\n1,2\n,\n3,4\n,\n":                            5,
		",\n1,2\n3,4\n":                                       3,
		"a,b\n1,2\n3,4\n,\n,\n":                               2,
		"id,a,b\n7,1,2\n,,\n8,3,4\n":                          2,
		"name,a,b\np,1,2\n,,\nq,3,4\n":                        2,
		"side,l,l,r\npart,u,v,u\n,,,\n0,1,2,5\n1,3,4,6\n":     2,
		"side,l,l,r\npart,u,v,u\ntime,,,\n0,1,2,5\n1,3,4,6\n": 2,
	} {
		if d := read(t, content, dataset.ReadOptions{}); d.Len() != rows {
			t.Errorf("%q has %d rows, want %d", content, d.Len(), rows)
		}
	}
	assertRows(t, read(t, "a,b\n1,2\n,\n3,4\n", dataset.ReadOptions{}).X, []float64{1, 2}, []float64{nan, nan}, []float64{3, 4})
}

func TestThousandsOrDecimals(t *testing.T) {
	late := "a\tb\n" + strings.Repeat("844\t2\n790\t2\n905\t2\n", 200) + "1.210\t3\n"
	assertEqual(t, "far down", read(t, late, dataset.ReadOptions{Standardize: new(false)}).X.RawRowView(600), 1210, 3)
	assertEqual(t, "small", read(t, "a;b\n2;1\n1.215;2\n3.125;2\n2.375;1\n", dataset.ReadOptions{}).X.RawRowView(1), 1.215, 2)

	_, err := dataset.Read(t.Context(), file(t, "data", "a,b\n999,1\n1.215,2\n3.120,2\n999,3\n2.375,1\n"), dataset.ReadOptions{})
	assertMentions(t, err, "decimals or thousands")

	const doubtful = "a;b\n844;100\n1.215;200\n"
	_, err = dataset.Read(t.Context(), file(t, "data", doubtful), dataset.ReadOptions{})
	assertMentions(t, err, "line 3", `"1.215"`, "decimals or thousands")
	assertEqual(t, "settled", read(t, doubtful, dataset.ReadOptions{Decimal: ","}).X.RawRowView(1), 1215, 200)
}

func TestAccountantsNegativesAmongNumbers(t *testing.T) {
	d := read(t, "a;b;c;item;grade\n(1250);12,5;40-;(1);3-\n300;(7,25);;(2);3\n$(20);1,5;8;(3);4+\n", dataset.ReadOptions{Standardize: new(false)})
	assertRows(t, d.X, []float64{-1250, 12.5, -40}, []float64{300, -7.25, nan}, []float64{-20, 1.5, 8})
}

func TestQuotesJoinLinesOnlyWithinACell(t *testing.T) {
	for content, rows := range map[string]int{
		"a,b,note\n1,2,\"\n3,4,\"\n5,6,x\n":      3,
		"p,a,q\nu,1,\"big\nv,2,w\n5\",3,w\n":     3,
		"a,note,b\n1,\"two\nlines\",2\n3,x,4\n":  2,
		"a,b,note\n1,2,\"x\ny, z\"\n3,4,plain\n": 2,
	} {
		if d := read(t, content, dataset.ReadOptions{}); d.Len() != rows {
			t.Errorf("%q has %d rows, want %d", content, d.Len(), rows)
		}
	}
}

func TestHiddenColumnsAreStandardized(t *testing.T) {
	assertMentions(t, readCase(t, "mixed-units.csv", dataset.ReadOptions{}).Notes, "Standardised", "as widely as age")
	var names, values []string
	for j := range 100 {
		names = append(names, fmt.Sprintf("%c%c", 'a'+j/10, 'k'+j%10))
		values = append(values, fmt.Sprint(min(1, 0.001*float64(1+j*j))))
	}
	genes := strings.Join(names, ",") + "\n" + strings.Join(values, ",") + "\n0" + strings.Repeat(",0", 99) + "\n"
	if read(t, genes, dataset.ReadOptions{}).Standardized {
		t.Error("a few silent genes among many are taken for other units")
	}
}

func TestNumberFormatsOfDatesAndDurations(t *testing.T) {
	for format, want := range map[string]string{
		"ddmmyy": "2023-03-15", "mmmm": "2023-03-15", `yyyy"Q"`: "2023-03-15", "[$-407]d. mmmm": "2023-03-15",
		"[h]:mm": "36:00:00", "[mm]": "36:00:00", "hhmm": "36:00:00", "mm:ss": "36:00:00", `0.0 "days"`: "", "0.00E+00": "", "[Red]0": "",
	} {
		value := 45000.0
		if strings.Contains(want, ":") {
			value = 1.5
		}
		book := excelize.NewFile()
		_ = book.SetSheetRow("Sheet1", "A1", &[]any{"a", "when"})
		_ = book.SetSheetRow("Sheet1", "A2", &[]any{1.5, value})
		style, _ := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
		_ = book.SetCellStyle("Sheet1", "B2", "B2", style)
		saved, _ := book.WriteToBuffer()
		got := ""
		if d := read(t, saved.String(), dataset.ReadOptions{}); len(d.Labels) > 0 {
			got = d.Labels[0].Cell(0)
		}
		if got != want {
			t.Errorf("under %s the label is %q, want %q", format, got, want)
		}
	}
}

func TestSkippedFilesAreNamed(t *testing.T) {
	root := filepath.Dir(file(t, "scan.heic", "x"))
	picture, _ := os.ReadFile("testdata/pictures/14.webp")
	_ = os.WriteFile(filepath.Join(root, "a.webp"), picture, 0o600)
	d, err := dataset.Read(t.Context(), root, dataset.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	assertMentions(t, d.Notes, "Skipped 1 file", "scan.heic")
}

func TestBinaryPLY(t *testing.T) {
	for format, order := range map[string]binary.ByteOrder{"little": binary.LittleEndian, "big": binary.BigEndian} {
		content := []byte("ply\r\nformat binary_" + format + "_endian 1.0\ncomment faces first\nelement face 1\nproperty list uchar int vertex_indices\n" +
			"element vertex 2\nproperty float x\nproperty double y\nproperty short z\nproperty uchar red\nend_header\n")
		for _, v := range []any{uint8(3), []int32{0, 1, 0}, float32(1.5), -2.25, int16(-3), uint8(10), float32(4), 5.0, int16(6), uint8(200)} {
			content, _ = binary.Append(content, order, v)
		}
		d := read(t, string(content), dataset.ReadOptions{})
		assertRows(t, d.X, []float64{1.5, -2.25, -3}, []float64{4, 5, 6})
		assertEqual(t, "red", d.Labels[0].Numbers, 10, 200)
		_, err := dataset.Read(t.Context(), file(t, "data", string(content[:len(content)-1])), dataset.ReadOptions{})
		assertMentions(t, err, "cut short", "vertex 2")
	}
}

func TestOtherFormatsAreRefusedByName(t *testing.T) {
	for content, name := range map[string]string{
		"OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n":                                            "OFF",
		"solid a\n facet normal 0 0 1\n":                                                        "STL",
		"% iris\n@RELATION iris\n@data\n1,2\n3,4\n":                                             "ARFF",
		"1 1:0.5 3:2\n-1 2:0.25 3:1\n":                                                          "LIBSVM",
		"[[1, 2],\n[3, 4],\n[5, 6]]":                                                            "JSON",
		"<?xml version=\"1.0\"?>\n<a>1 2</a>":                                                   "XML",
		"SQLite format 3\x00" + strings.Repeat("\x00", 100):                                     "SQLITE",
		"\x00\x00\x00\x00\x02\x00\x00\x00\x02\x00\x00\x00\x00\x00\x00\x00\x02\x00\x00\x00X\x00": "MATLAB",
		strings.Repeat(" ", 80) + "\x01" + strings.Repeat("\x00", 53):                           "STL",
		"r\x02\x01\x00\x04\x00":                                                                 "Stata",
		"\xfd7zXZ\x00\x00\x04":                                                                  "packed in the XZ",
		zipped("[Content_Types].xml", "", "xl/workbook.bin", ""):                                "binary Excel",
		gzipped("X\n\x00\x00\x00\x03\x00\x04"):                                                  "R data",
	} {
		_, err := dataset.Read(t.Context(), file(t, "data.csv", content), dataset.ReadOptions{})
		assertMentions(t, err, name, "does not read")
	}
	for _, content := range []string{"MZ,RT\n1,2\n3,4\n", "BMI,age\n1,2\n3,4\n", "u 1 2 3\nv 4 5 7\n", "v 1 2 3\nw 4 5 7\n", "1 10:30 11:45\n2 10:40 12:15\n"} {
		if d := read(t, content, dataset.ReadOptions{}); d.Len() != 2 {
			t.Errorf("%q has %d rows", content, d.Len())
		}
	}
}
