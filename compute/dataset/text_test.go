package dataset_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/unroll-app/unroll/compute/dataset"
)

const clean = "site,length,mass\nCafé,1.5,2.25\nNew York,-3,4.5\nOslo,5.125,6\n"

var cleanRows = [][]float64{{1.5, 2.25}, {-3, 4.5}, {5.125, 6}}

func replace(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16 := func(order unicode.Endianness) string {
		text, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(replace(clean, ",", "\t", "\n", "\r\n"))
		return text
	}
	for name, content := range map[string]string{
		"clean":                 clean,
		"gzipped":               gzipped(clean),
		"tabs":                  replace(clean, ",", "\t"),
		"bars":                  replace(clean, ",", " | "),
		"blanks":                replace(clean, ",", " \t ", "New York", `"New York"`, "\n", " \n  "),
		"semicolons":            replace(clean, ",", ";"),
		"decimal commas":        replace(clean, ",", ";", ".", ","),
		"tabs, decimal commas":  replace(clean, ",", "\t", ".", ","),
		"quoted decimal commas": "site,length,mass\nCafé,\"1,5\",\"2,25\"\nNew York,-3,\"4,5\"\nOslo,\"5,125\",6\n",
		"byte-order mark":       "\uFEFF" + clean,
		"UTF-16LE":              utf16(unicode.LittleEndian),
		"UTF-16BE":              utf16(unicode.BigEndian),
		"Windows-1252":          replace(clean, "é", "\xe9"),
		"CRLF":                  replace(clean, "\n", "\r\n"),
		"CR":                    replace(clean, "\n", "\r"),
		"no last line end":      strings.TrimSpace(clean),
		"title":                 "Survey of 2024\n\n" + clean,
		"title with commas":     "Survey, spring, 2024\n\n" + clean,
		"padded title":          "Survey,,\n,,\n" + clean,
		"export details":        "Exported by:,lab\nRows:,3\n" + clean,
		"group names":           ",size,\n" + clean,
		"units":                 replace(clean, "mass\n", "mass\n,mm,g\n"),
		"no units":              replace(clean, "mass\n", "mass\n,-,-\n"),
		"separator hint":        "sep=;\n" + replace(clean, ",", ";"),
		"comments":              "# one, two, three\n#more\n" + replace(clean, "Oslo", "# a \"note\n#gone\nOslo") + "# end\n",
		"commented header":      "# " + clean,
		"empty rows":            "\n" + replace(clean, "\n", "\n\n  \n,,\n"),
		"trailing separators":   replace(clean, "\n", ",\n"),
		"trailing in the data":  replace(clean, "mass\n", "mass\n", "\n", ",\n"),
		"trailing in the head":  replace(clean, "mass", "mass,"),
		"all quoted":            `"` + strings.TrimSuffix(replace(clean, ",", `","`, "\n", "\"\n\""), `"`),
		"spaces":                replace(clean, ",", " , "),
		"totals":                clean + "Total,3.625,12.75\n",
	} {
		t.Run(name, func(t *testing.T) {
			d := read(t, content, dataset.ReadOptions{})
			assertRows(t, d.X, cleanRows...)
			assertEqual(t, "features", d.Features, "length", "mass")
			if len(d.Labels) != 1 {
				t.Fatalf("labels %v", d.Labels)
			}
			assertEqual(t, d.Labels[0].Name, d.Labels[0].Text, "Café", "New York", "Oslo")
		})
	}
}

func TestHeaders(t *testing.T) {
	const bare = "1.5,2.25\n-3,4.5\n5.125,6\n"
	for content, features := range map[string]string{
		bare:                                                                   "x1 x2",
		"Survey\n" + bare:                                                      "x1 x2",
		"Survey,\n" + bare:                                                     "x1 x2",
		replace(bare, ",", ";", ".", ","):                                      "x1 x2",
		replace(bare, ",", " ", ".", ","):                                      "x1 x2",
		"# a b\n" + replace(bare, ",", " "):                                    "a b",
		"My little table\n" + replace(bare, ",", "\t"):                         "x1 x2",
		"#9,9\na,b\n#7,7\n" + bare:                                             "a b",
		"0,1\n0,1.5,2.25\n1,-3,4.5\n2,5.125,6\n":                               "0 1",
		"# a, b\n0,1\n" + bare:                                                 "0 1",
		"0,1\n" + bare:                                                         "0 1",
		",0,1\n0,1.5,2.25\n1,-3,4.5\n2,5.125,6\n":                              "0 1",
		",10,20\na,1.5,2.25\nb,-3,4.5\nc,5.125,6\n":                            "10 20",
		"id,400,450\n7,1.5,2.25\n8,-3,4.5\n9,5.125,6\n":                        "400 450",
		"\"a\" \"b\"\n\"1\" 1.5 2.25\n\"2\" -3 4.5\n\"3\" 5.125 6\n":           "a b",
		"a,b\np,1.5,2.25\nq,-3,4.5\nr,5.125,6\n":                               "a b",
		"#,a,b\n1,1.5,2.25\n2,-3,4.5\n3,5.125,6\n":                             "a b",
		"hex,a,b\n#ff0000,1.5,2.25\n#000000,-3,4.5\n#N/A,5.125,6\n":            "a b",
		"a,b,note\n1.5,2.25,\"two\nlines\"\n-3,4.5\n5.125,6,5\" of \"rain\"\n": "a b",
	} {
		t.Run(content, func(t *testing.T) {
			d := read(t, content, dataset.ReadOptions{})
			assertRows(t, d.X, cleanRows...)
			assertEqual(t, "features", d.Features, strings.Fields(features)...)
		})
	}
}

func TestColumnsKeepTheirOwnDecimalMarks(t *testing.T) {
	d := read(t, "a;b\n1.234;2,5\n2.5;7,125\n3.125;5,2\n", dataset.ReadOptions{})
	assertRows(t, d.X, []float64{1.234, 2.5}, []float64{2.5, 7.125}, []float64{3.125, 5.2})
}

func TestOneColumn(t *testing.T) {
	for _, content := range []string{"x\n1,05\n-2,5\n", ",0\n0,1.05\n1,-2.5\n", "0\n1.05\n-2.5\n", "1.05\n-2.5"} {
		assertRows(t, read(t, content, dataset.ReadOptions{}).X, []float64{1.05}, []float64{-2.5})
	}
}

func TestRowsThatOnlyLookLikeHeaders(t *testing.T) {
	for _, content := range []string{"0,1\n1,0\n1,1\n", "0,1,2\n3,4,5\n6,7,8\n", "1,2,3\n4.5,5,6\n1,1,1\n", ",,3\n4,5,6\n7,8,9\n", "#N/A,2\n4,5\n7,8\n", "1\n2\n3"} {
		if d := read(t, content, dataset.ReadOptions{}); d.Len() != 3 {
			t.Errorf("%q has %d rows, want 3", content, d.Len())
		}
	}
	const years = "country,2001,2002,2003\nNorway,1,5,3\nChile,2,4,9\n"
	assertEqual(t, "years", read(t, years, dataset.ReadOptions{}).Features, "2001", "2002", "2003")
	assertRows(t, read(t, "0,1\n2.5,3\n", dataset.ReadOptions{Header: new(false)}).X, []float64{0, 1}, []float64{2.5, 3})
	assertRows(t, read(t, "7,1\n2.5,3\n", dataset.ReadOptions{Header: new(true)}).X, []float64{2.5, 3})
}

func TestRefusalsNameThePlaceAndTheCause(t *testing.T) {
	for content, want := range map[string][]string{
		"":                                     {"empty"},
		"a b,c 1\n":                            {"no rows"},
		"a,b\nx,y\n":                           {"numeric feature"},
		"a,b\n1,2\n\n3,4.x\n5,6\n":             {"line 4", `column "b"`, `"4.x"`, "not a number"},
		"1,2.x,3\n4,5,6\n7,8,9\n":              {"line 1", `"2.x"`},
		"a,b\n1,2\n3,-inf\n":                   {"line 3", `column "b"`, "infinite"},
		"a,b\n1,2\n3,4,5\n6,7\n":               {"line 3", "column 3"},
		"a,b,c\n1,2,3\n4,5,6\n7,8":             {"line 4", "column 3"},
		"1,2\n3,4,5\n6,7,8\n9,1,2\n":           {"line 1", "column 3"},
		"a,b\n1.5,2,3\n4.5,5,6\n":              {"line 1", "names 2 columns"},
		"a\tb\n1,234\t2\n3,456\t4\n":           {"line 2", "column 1", "decimals or thousands"},
		"\x01\x02\x03\x04\x05\x06":             {"no format"},
		gzipped(clean)[:40]:                    {"cut short"},
		gzipped(strings.Repeat("1", 65<<20)):   {"line 1", "64 MiB"},
		gzipped(strings.Repeat("1,", 2100000)): {"2,000,000 columns"},
		gzipped(strings.Repeat("\n", 51e6)):    {"50,000,000 rows"},
	} {
		_, err := dataset.Read(t.Context(), file(t, "bad.csv", content), dataset.ReadOptions{})
		assertMentions(t, err, append(want, "bad.csv")...)
	}
	if _, err := dataset.Read(t.Context(), "absent.csv", dataset.ReadOptions{}); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
}

func TestTypoFarDownIsFoundFirst(t *testing.T) {
	rows := strings.Repeat("1.5,2\n", 70_000)
	_, err := dataset.Read(t.Context(), file(t, "long.csv", "a,b\n"+rows+"1.5,o\n"+rows+"1.5,p\n"), dataset.ReadOptions{})
	assertMentions(t, err, "line 70002", `"o"`)
}

func TestStandardInput(t *testing.T) {
	f, err := os.Open(file(t, "piped", gzipped(clean)))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	defer func(old *os.File) { os.Stdin = old }(os.Stdin)
	os.Stdin = f
	d, err := dataset.Read(t.Context(), "-", dataset.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	assertRows(t, d.X, cleanRows...)
}

func TestReadStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := dataset.Read(ctx, file(t, "data.csv", clean), dataset.ReadOptions{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
