package cli

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

// shellWords has a real shell split a line, and returns the arguments that unroll would get.
func shellWords(t *testing.T, line string) []string {
	t.Helper()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no shell")
	}
	out := must(exec.CommandContext(t.Context(), "sh", "-c", `unroll() { printf '%s\0' "$@"; }; `+line).Output())
	return strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")
}

func TestACopiedCommandReproducesItsView(t *testing.T) {
	t.Chdir(t.TempDir())
	const name, awkward = "-it's $HOME; `a`.csv", `a, "$b"`
	roll := succeed(t, "generate --dataset classic --n 200").stdout
	write(t, name, strings.Replace(roll, "x1", `"a, ""$b"""`, 1))
	var all []compute.Method
	for _, m := range compute.Methods() {
		all = append(all, m.Method)
	}
	var varied []workspace.Launch
	for _, v := range compute.Variants() {
		for _, hold := range []bool{true, false} {
			p := compute.FromFile(name).Varied(v.Variant).At(v.Levels[len(v.Levels)-2])
			p.Vary.Hold = &hold
			varied = append(varied, workspace.Launch{Pipeline: p, Methods: []compute.Method{compute.Isomap, compute.Diffusion, compute.KernelPCA}})
		}
	}
	for _, launch := range append(varied, []workspace.Launch{
		{Pipeline: compute.FromSpec(dataset.Spec{Name: "hole", N: 250, Seed: 7}), Methods: all},
		{Pipeline: compute.Pipeline{
			Source:  compute.Source{Spec: dataset.Spec{Name: "dimension", Level: 3, N: 150}},
			Options: compute.Options{Repair: true, T: 3, Alpha: 0.5, Independent: true},
		}},
		{Pipeline: compute.Pipeline{
			Source:      compute.Source{Spec: dataset.Spec{Name: "density", Level: 150}},
			Preparation: compute.Preparation{Standardize: new(true)}, Options: compute.Options{Landmarks: 40},
		}},
		{Pipeline: compute.Pipeline{
			Source:      compute.Source{Path: name, Read: dataset.ReadOptions{Columns: []string{awkward, "x3"}, Label: "class", Header: new(true), Sample: 90, Seed: 4}},
			Preparation: compute.Preparation{Standardize: new(false), Rows: []int{0, 1, 2, 3, 5, 8, 9, 20, 21, 22, 40, 41}},
			Metric:      compute.Manhattan, Options: compute.Options{Method: compute.Isomap},
		}},
	}...) {
		ws := must(workspace.New(launch, nil))
		defer ws.Close()
		if err := ws.Await(t.Context(), ws.Grid.Ready); err != nil || ws.Notices.Message.Err != nil {
			t.Fatal(err, ws.Notices.Message.Err)
		}
		for _, v := range ws.Grid.Views {
			if v.Err != nil {
				t.Fatal(v.Err)
			}
			var want, got, messages strings.Builder
			if err := v.Result.Sample.WriteEmbedding(&want, v.Result.Coords); err != nil {
				t.Fatal(err)
			}
			if run(t.Context(), Platform{}, shellWords(t, ws.Command(v)), &got, &messages); got.String() != want.String() {
				t.Errorf("%s\ngives other coordinates: %s", ws.Command(v), messages.String())
			}
		}
	}
}
