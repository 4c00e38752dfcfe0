package cli

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"image"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

type outcome struct {
	status         int
	stdout, stderr string
}

// call runs a command line, split at spaces.
func call(t *testing.T, platform Platform, line string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	status := run(t.Context(), platform, append([]string{}, strings.Fields(line)...), &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

func succeed(t *testing.T, line string) outcome {
	t.Helper()
	o := call(t, Platform{}, line)
	if o.status != 0 {
		t.Fatalf("unroll %s: status %d: %s", line, o.status, o.stderr)
	}
	return o
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(name string) string { return string(must(os.ReadFile(name))) }

func write(t *testing.T, name, contents string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(contents), 0o600); err != nil {
		t.Fatal(err)
	}
}

func rows(table string) [][]string { return must(csv.NewReader(strings.NewReader(table)).ReadAll()) }

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestGenerateEmbedAndScoreAgreeWithTheEngine(t *testing.T) {
	t.Chdir(t.TempDir())
	const data = "--dataset hole --level 0.2 --n 400 --seed 5"
	succeed(t, "generate -o roll.csv "+data)
	fromFile := succeed(t, "embed roll.csv --method lle --k 9 -o out.csv --report report.json")
	if fromFile.stdout != "" || !strings.Contains(fromFile.stderr, "x3") || strings.Contains(fromFile.stderr, "\r") {
		t.Errorf("want the columns on standard error and no bar, got %+v", fromFile)
	}
	if succeed(t, "embed --method lle --k 9 "+data).stdout != read("out.csv") {
		t.Error("a generated file embeds differently from its data set")
	}

	d := must(dataset.Generate(t.Context(), dataset.Spec{Name: "hole", Level: 0.2, N: 400, Seed: 5}))
	want := must(compute.Embed(t.Context(), d.X, compute.Options{Method: compute.LLE, K: 9}))
	table := rows(read("out.csv"))
	if header := strings.Join(table[0], ","); header != "dim1,dim2,true1,true2,class" || len(table) != 401 {
		t.Fatalf("%d rows under %s", len(table)-1, header)
	}
	for i, row := range table[1:] {
		if got := must(strconv.ParseFloat(row[1], 64)); got != want.Coords.At(i, 1) {
			t.Fatalf("row %d has dim2 = %v, want %v", i+1, got, want.Coords.At(i, 1))
		}
	}

	report := decode[map[string]any](t, read("report.json"))
	for key, value := range map[string]any{
		"method": "lle", "rows": 400.0, "features": []any{"x1", "x2", "x3"}, "backend": "cpu",
		"parameters": map[string]any{"k": 9.0, "dims": 2.0}, "residual": want.Residual,
		"eigenvalues": []any{want.Eigenvalues[0], want.Eigenvalues[1]},
		"scores":      decode[any](t, succeed(t, "score roll.csv --embedding out.csv").stdout),
	} {
		if !reflect.DeepEqual(report[key], value) {
			t.Errorf("the report's %s is %v, want %v", key, report[key], value)
		}
	}
	if len(report["scores"].(map[string]any)) != 5 {
		t.Errorf("want five scores, got %v", report["scores"])
	}
}

func TestGenerateWritesWhatTheStepsMake(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "t.csv", "a,b,c,kind\n1,2,1,p\n1,6,1,q\n2,2,0,p\n2,6,0,q\n")
	for flags, want := range map[string]string{
		"":                           "a,b,c,kind\n1,2,1,p\n1,6,1,q\n",
		"--normalize":                "a,b,c,kind\n1.5,3,1.5,p\n0.75,4.5,0.75,q\n",
		"--standardize":              "a,b,c,kind\n-1,-1,1,p\n-1,1,1,q\n",
		"--standardize --variable 1": "b,kind\n-1,p\n1,q\n", // The columns are chosen before they all have variance 1.
	} {
		if got := succeed(t, "generate t.csv "+flags).stdout; !strings.HasPrefix(got, want) {
			t.Errorf("%q writes %q, want %q first", flags, got, want)
		}
	}
	if got := succeed(t, "generate t.csv --sheet Data").stderr; !strings.Contains(got, "--sheet does not apply") {
		t.Errorf("a sheet of a text file is ignored in silence: %q", got)
	}
}

func TestASparseMatrixIsStandardisedLikeADenseOne(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "t.mtx", "%%MatrixMarket matrix coordinate real general\n2 4 4\n1 1 4\n2 2 8\n1 3 -2\n2 4 1\n")
	const want = "x1,x2,x3,x4\n1,-1,-1,-1\n-1,1,1,1\n"
	if got := succeed(t, "generate t.mtx --standardize").stdout; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	p := compute.FromFile("t.mtx")
	p.Preparation.Standardize = new(true)
	if must(compute.Runner{}.Read(t.Context(), p)).Sparse == nil {
		t.Error("the zeros were filled in before the steps")
	}
}

func TestStandardisedCountsKeepTheirUsualSteps(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "matrix.mtx", "%%MatrixMarket matrix coordinate integer general\n2 3 5\n1 1 5\n2 1 1\n1 2 2\n2 2 7\n2 3 4\n")
	write(t, "genes.tsv", "E1\tAa\nE2\tBb\n")
	write(t, "barcodes.tsv", "AC\nGT\nTT\n")
	const line = "embed . --method pca --standardize"
	if got, want := succeed(t, line).stdout, succeed(t, line+" --prepare counts").stdout; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestScoreNamesTheColumnsThatItScores(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "table.csv", "1,2\n3,5\n4,4\n8,1\n")
	write(t, "umap.csv", ",u,v,cluster\n0,1,2,0\n1,3,5,0\n2,4,4,1\n3,8,1,1\n")
	if o := succeed(t, "score table.csv --embedding umap.csv"); !strings.Contains(o.stderr, "u, v, cluster of umap.csv") {
		t.Errorf("got %q", o.stderr)
	}
}

func TestDataSetsSupplyDefaults(t *testing.T) {
	for data, want := range map[string]string{
		"classic --n 300":                  "dims=2 k=12",
		"classic --n 300 --radius 9":       "(dims=2 radius=9)",
		"classic --n 10":                   "10 rows",
		"dimension --level 3 --n 100":      "dims=3",
		"dimension --n 100 --dims 1":       "dims=1",
		"density --n 150":                  "150 rows",
		"density --level 160":              "160 rows",
		"noise --n 50 --method pca --k 5":  "pca does not use --k",
		"mnist-ones --n 100 --method lle":  "100 rows by lle",
		"noise --n 100 --metric manhattan": "100 rows",
	} {
		o := call(t, Platform{}, "embed --dataset "+data)
		if !strings.Contains(o.stderr, want) || o.status != 0 {
			t.Errorf("%s: status %d and %q, want %q", data, o.status, o.stderr, want)
		}
	}
}

func TestAMissingValueKeepsItsRowAndIsReported(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "table.csv", "a,b,name\n0,1,p\n1,3,q\n2,,r\n3,2,s\n4,7,t\n5,5,u\n")
	o := succeed(t, "embed table.csv -q --method pca --report report.json")
	if got := rows(o.stdout)[3]; !slices.Equal(got, []string{"", "", "r"}) {
		t.Errorf("the third row is %q", got)
	}
	if !strings.HasPrefix(o.stderr, "missing: ") {
		t.Errorf("--quiet should leave the finding alone on standard error, got %q", o.stderr)
	}
	report := decode[embedReport](t, read("report.json"))
	if f := report.Findings[0]; f.Kind != "missing" || !slices.Equal(f.Rows, []int{3}) || report.Scores.QReg != nil {
		t.Errorf("findings %+v and scores %+v", report.Findings, report.Scores)
	}
}

func TestProjectedTrainingRowsLandOnThemselves(t *testing.T) {
	t.Chdir(t.TempDir())
	succeed(t, "generate --dataset classic --n 300 -o train.csv")
	succeed(t, "generate --dataset classic --n 20 -o some.csv")
	fitted := rows(succeed(t, "embed train.csv --method laplacian --project some.csv --project-out placed.csv").stdout)
	if placed := rows(read("placed.csv")); !reflect.DeepEqual(placed, fitted[:21]) {
		t.Errorf("placed %v, fitted %v", placed[:2], fitted[:2])
	}
}

func TestDistancesEmbedLikeTheirPoints(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "line.csv", "0,1,3\n1,0,2\n3,2,0\n")
	table := rows(succeed(t, "embed line.csv --distances --method pca --dims 1").stdout)
	if gap := must(strconv.ParseFloat(table[1][0], 32)) - must(strconv.ParseFloat(table[3][0], 32)); gap*gap < 8.999 || gap*gap > 9.001 {
		t.Errorf("the ends lie %v apart, want 3", gap)
	}
}

func TestEachFailureIsOneMessageAndNoFile(t *testing.T) {
	t.Chdir(t.TempDir())
	succeed(t, "generate --dataset classic --n 30 -o roll.csv")
	write(t, "short.csv", "dim1,dim2\n1,2\n3,5\n")
	original := read("roll.csv")
	for line, want := range map[string]string{
		"embde roll.csv":                                  "did you mean 'unroll embed'",
		"absent.csv":                                      "no command or file",
		"roll.csv":                                        "no window",
		"doctor now":                                      `"now"`,
		"generate -o x":                                   "--dataset",
		"generate --dataset cube -o x":                    "mnist-ones",
		"generate --dataset noise --n 0":                  "--n",
		"generate --dataset hole --level 2":               "0.99",
		"generate --dataset noise -o .":                   "folder",
		"generate roll.csv --vary k":                      "unroll embed",
		"generate roll.csv --metric cosine":               "--vary",
		"embed absent.csv --root 1":                       "--method diffusion",
		"embed roll.csv --method diffusion --root 31":     "only 30",
		"embed roll.csv --vary k --k 5":                   "--level",
		"embed roll.csv --prepare counts --log=false":     "--prepare none",
		"embed roll.csv --log --periodic x2 --columns x2": "angles",
		"embed absent.csv --affinities --project roll.csv --project-out y": "similarities",
		"embed -o x":                                                 "no data",
		"embed absent.csv -o x":                                      "absent.csv",
		"embed roll.csv short.csv":                                   "one file",
		"embed roll.csv --dataset noise":                             "not both",
		"embed roll.csv --colour red":                                "--help",
		"embed roll.csv --method sammon":                             "isomap",
		"embed roll.csv --seed -1":                                   "a whole number from 0",
		"embed roll.csv --header=maybe":                              "true or false",
		"embed roll.csv --k 0 -o x":                                  "at least 1",
		"embed roll.csv --k 2.5 -o x":                                "whole number",
		"embed roll.csv --k 30 -o x":                                 "smaller k",
		"embed roll.csv --k 5 --radius 1":                            "only one",
		"embed roll.csv --sigma2 NaN":                                "NaN",
		"embed roll.csv --sigma2 -1":                                 "positive",
		"embed roll.csv --backend tpu":                               "cpu or gpu",
		"embed roll.csv --backend gpu -o x":                          "--backend cpu",
		"embed roll.csv --level 1":                                   "--dataset",
		"embed roll.csv --n 10":                                      "--sample",
		"embed roll.csv --image 28":                                  "width",
		"embed roll.csv --label kind -o x":                           "kind",
		"embed roll.csv -o ./roll.csv":                               "input",
		"embed roll.csv -o x --report ./x":                           "two outputs",
		"embed roll.csv --report -":                                  "two outputs",
		"embed roll.csv -o x --report no/y":                          "does not exist",
		"embed roll.csv --project short.csv":                         "--project-out",
		"embed roll.csv -o x --project short.csv --project-out y":    "short.csv",
		"embed roll.csv --project short.csv --project-out short.csv": "input",
		"embed roll.csv --labels short.csv -o short.csv":             "input",
		"embed --dataset noise --ignore x1":                          "--ignore",
		"embed --dataset density --level 300 --n 400":                "one positive number",
		"embed roll.csv -o out.npy":                                  ".csv",
		"embed roll.csv --standardize false":                         "--standardize=false",
		"generate --dataset noise -o roll.csv.gz":                    ".csv",
		"score roll.csv":                                             "--embedding",
		"score roll.csv --embedding short.csv":                       "2 rows",
		"screenshot roll.csv -o x":                                   "no window",
		"study":                                                      "-o",
		"study -o x --variants cube":                                 "density",
		"study -o x --methods sammon":                                "isomap+repair",
		"study -o x --trials 0":                                      "trials",
		"study -o x --n 10":                                          "21",
		"study -o x --levels 0.5":                                    "density",
		"study -o x --merge absent":                                  "no study",
		"study -o x --merge absent --trials 3":                       "--trials",
		"study -o roll.csv":                                          "folder",
		"study -o x --backend gpu --variants hole":                   "--backend cpu",
	} {
		o := call(t, Platform{}, line+" -q")
		if o.status != statusFailed || o.stdout != "" || strings.Count(o.stderr, "\n") != 1 || !strings.Contains(o.stderr, want) {
			t.Errorf("unroll %s: %+v, want one line with %q", line, o, want)
		}
		if len(must(os.ReadDir("."))) != 2 || read("roll.csv") != original {
			t.Fatalf("unroll %s changed the folder", line)
		}
	}
}

func TestFlagsReachTheWindow(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "table.csv", "")
	for line, want := range map[string]workspace.Launch{
		"":        {Pipeline: compute.FromSpec(dataset.Spec{Name: "noise", Seed: 1})},
		"--n 500": {Pipeline: compute.FromSpec(dataset.Spec{Name: "noise", N: 500, Seed: 1})},
		"--dataset hole --k 7 --methods lle,pca --theme dark": {
			Pipeline: compute.Pipeline{Source: compute.Source{Spec: dataset.Spec{Name: "hole", Level: 0.4, Seed: 1}}, Options: compute.Options{K: 7}},
			Methods:  []compute.Method{compute.LLE, compute.PCA}, Theme: "dark",
		},
		"table.csv --standardize=false --sample 9 --seed 3 --image 4x5 --metric cosine --color a": {
			Color: "a", Pipeline: compute.Pipeline{
				Source:      compute.Source{Path: "table.csv", Read: dataset.ReadOptions{Sample: 9, Seed: 3, Image: image.Pt(4, 5)}},
				Preparation: compute.Preparation{Standardize: new(false)}, Metric: compute.Cosine,
			},
		},
	} {
		var got workspace.Launch
		o := call(t, Platform{Window: func(l workspace.Launch) error { got = l; return nil }}, line)
		got.Processor = nil
		if o.status != 0 || !reflect.DeepEqual(got, want) {
			t.Errorf("unroll %s: %+v opened %+v, want %+v", line, o, got, want)
		}
	}
}

func TestAPanicIsAMessage(t *testing.T) {
	t.Chdir(t.TempDir())
	broken := func(context.Context, workspace.Launch, image.Point) (image.Image, error) { panic("a fault") }
	if o := call(t, Platform{Screenshot: broken}, "screenshot -o x.png"); o != (outcome{statusFailed, "", "unroll: internal error: a fault\n"}) {
		t.Errorf("got %+v", o)
	}
}

func TestDoctorGivesTheReason(t *testing.T) {
	for want, devices := range map[string][]string{
		"OpenGL    no usable device: no driver\n": nil,
		"OpenGL    Old\n":                         {"Old"},
		"OpenGL    1: Old (in use; --gpu picks another)\n          2: New\n": {"Old", "New"},
	} {
		o := call(t, Platform{
			OpenGPU: func() (compute.Device, error) { return nil, errors.New("no shaders") },
			ListGPUs: func() ([]string, int, error) {
				if devices == nil {
					return nil, -1, errors.New("no driver")
				}
				return devices, 0, nil
			},
		}, "doctor")
		if o.status != 0 || !strings.Contains(o.stdout, want+"Back end  cpu, because no shaders") {
			t.Errorf("got %+v, want %q", o, want)
		}
	}
}

func TestTheExamplesInTheHelpParse(t *testing.T) {
	newRoot := (&program{console: newConsole(new(bytes.Buffer))}).root
	for _, cmd := range append(newRoot().Commands(), newRoot()) {
		for example := range strings.SplitSeq(cmd.Example, "\n") {
			_, line, found := strings.Cut(example, "unroll")
			target, args, err := newRoot().Find(strings.Fields(line))
			if err = errors.Join(err, target.ParseFlags(args)); err != nil || !found {
				t.Errorf("%s has the example %q: %v", cmd.Name(), example, err)
			}
		}
	}
}

func TestVersionAndCompletion(t *testing.T) {
	for line, want := range map[string]string{
		"--version":                     "unroll ",
		"completion bash":               "complete ",
		"__complete embed --method l":   "laplacian",
		"__complete embed --dataset mn": "mnist-ones",
	} {
		if o := succeed(t, line); !strings.Contains(o.stdout, want) {
			t.Errorf("unroll %s printed %q, want %q", line, o.stdout, want)
		}
	}
}
