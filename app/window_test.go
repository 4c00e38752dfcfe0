//go:build cgo && !nowindow && linux

package app

import (
	"fmt"
	"image"
	"image/png"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

// windowVariable turns the test binary into the program, with as many points as it says.
const windowVariable = "UNROLL_TEST_WINDOW"

func TestMain(m *testing.M) {
	var n int
	if _, err := fmt.Sscan(os.Getenv(windowVariable), &n); err == nil {
		panic(Run(workspace.Launch{Pipeline: compute.FromSpec(dataset.Spec{Name: "noise", N: n, Seed: 1}), Theme: "light"}))
	}
	os.Exit(m.Run())
}

func TestTheRealWindowDragsStepsAndExports(t *testing.T) {
	const points = 800
	d := newXServer(t)
	defer d.launch(points)()
	var window string
	d.until("the window opens", pause, func() bool {
		window = d.xdotool("search --onlyvisible --name noise.*Unroll")
		return window != ""
	})
	d.xdotool(fmt.Sprintf("windowmove %s 0 0 windowsize %[1]s %d %d windowfocus %[1]s mousemove 700 15", window, screenSize.X, screenSize.Y))

	var before image.Image
	d.until("the roll shows, at the window's new size", pause, func() bool {
		before = d.screen()
		return coloured(before, inputArea) > 0.03 && coloured(before, image.Rect(1045, 360, 1275, 580)) > 0.01
	})
	d.xdotool("mousemove 390 320 mousedown 1 mousemove 420 330 mousemove 480 350 mouseup 1 mousemove 700 15")
	d.until("the drag turns the roll", pause, func() bool { return difference(before, d.screen(), inputArea) > 0.08 })

	d.xdotool("key Right")
	d.until("the level steps", pause, func() bool { return strings.Contains(d.xdotool("getwindowname "+window), " 0.1 ") })

	embedded, err := dataset.ReadEmbedding(t.Context(), d.export("ctrl+shift+e", "noise-embedding.csv"))
	d.check(err)
	data, err := dataset.Generate(t.Context(), dataset.Spec{Name: "noise", Level: 0.1, N: points, Seed: 1})
	d.check(err)
	// The dialog suggests whichever method had finished.
	if !slices.ContainsFunc(compute.Methods(), func(m compute.MethodInfo) bool {
		e, err := compute.Embed(t.Context(), data.X, compute.Options{Method: m.Method})
		return err == nil && mat.EqualApprox(embedded.X, e.Coords, 1e-6)
	}) {
		t.Error("the exported coordinates are no method's embedding of the new level")
	}

	file, err := os.Open(d.export("ctrl+e", "noise.png"))
	d.check(err)
	defer file.Close()
	exported, err := png.Decode(file)
	d.check(err)
	if exported.Bounds().Size() != screenSize || difference(exported, before, inputArea) < 0.08 {
		t.Errorf("the exported picture, of %v, does not show the turned roll", exported.Bounds())
	}
	d.until("the screen shows what was exported", pause, func() bool { return difference(exported, d.screen(), inputArea) < 0.01 })
}

// BenchmarkFirstPicture times a new process until the roll is on the screen.
func BenchmarkFirstPicture(b *testing.B) {
	d := newXServer(b)
	shows := func() bool { return coloured(d.screen(), image.Rect(300, 300, 560, 500)) > 0.05 }
	for b.Loop() {
		stop := d.launch(0)
		d.until("the roll shows", 15*time.Millisecond, shows)
		b.StopTimer()
		stop()
		d.until("the window closes", pause, func() bool { return !shows() })
		b.StartTimer()
	}
}
