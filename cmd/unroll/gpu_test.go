//go:build cgo && linux

package main

import (
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/dataset"
)

// Where there is no GPU, the shaders run on Mesa's software rasteriser.
func TestBackEndsAgree(t *testing.T) {
	for _, job := range []string{
		"--dataset classic --n 300 --method pca",
		"--dataset classic --n 300 --method kpca --sigma2 100",
		"--dataset classic --n 300 --method isomap --k 8",
		"--dataset classic --n 300 --method isomap --radius 8",
		"--dataset classic --n 300 --method lle --k 10",
		"--dataset classic --n 300 --method laplacian --k 8",
		"--dataset classic --n 300 --method diffusion --sigma2 5",
		"--dataset mnist-ones --n 150 --method lle --k 12",
		"--dataset mnist-ones --n 150 --method diffusion --sigma2 4",
	} {
		t.Run(job, func(t *testing.T) {
			on := func(backend string) *mat.Dense {
				dir := t.TempDir()
				report := succeed(t, unroll(t, dir, "embed -o out.csv --report - --backend "+backend+" "+job))
				if !strings.Contains(report, `"backend": "`+backend+`"`) {
					t.Errorf("the report does not name the %s", backend)
				}
				d, err := dataset.ReadEmbedding(t.Context(), filepath.Join(dir, "out.csv"))
				if err != nil {
					t.Fatal(err)
				}
				return d.X
			}
			want, difference := on("cpu"), on("gpu")
			difference.Sub(difference, want)
			if gap := difference.Norm(2) / want.Norm(2); gap > 1e-3 {
				t.Errorf("the back ends differ by %.2g, want at most 1e-3", gap)
			}
		})
	}
}

func TestDoctorNamesTheDevice(t *testing.T) {
	// OpenGL 4.1, which macOS has, draws but runs no compute shaders.
	for _, version := range []string{"4.5", "4.1"} {
		doctor := unroll(t, t.TempDir(), "doctor --gpu 1")
		doctor.Env = append(doctor.Env, "MESA_GL_VERSION_OVERRIDE="+version)
		if report := succeed(t, doctor); strings.Contains(report, "no usable device") || !strings.Contains(report, "Back end") {
			t.Errorf("with OpenGL %s, doctor says:\n%s", version, report)
		}
	}
}

func TestAnAbsentGPUIsRefusedWithTheChoices(t *testing.T) {
	output, err := unroll(t, t.TempDir(), "embed --dataset noise --n 50 --gpu abacus").CombinedOutput()
	if err == nil || !strings.Contains(string(output), `no GPU "abacus": choose 1 for `) {
		t.Errorf("got %v: %s", err, output)
	}
}
