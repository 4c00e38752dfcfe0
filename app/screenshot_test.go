//go:build cgo && !nowindow && linux

package app

import (
	"errors"
	"image"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gioui.org/f32"
	"gioui.org/gpu/headless"
	"gioui.org/io/pointer"
	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/panel"
	"github.com/unroll-app/unroll/app/widget/widgettest"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

func TestScreenshotShowsEveryViewInEitherTheme(t *testing.T) {
	for _, theme := range []string{"light", "dark"} {
		picture, err := Screenshot(t.Context(), workspace.Launch{Pipeline: compute.FromSpec(dataset.Spec{Name: "noise", N: 800}), Theme: theme}, screenSize)
		if err != nil {
			t.Fatal(err)
		}
		areas := []image.Rectangle{inputArea}
		for i := range 6 {
			areas = append(areas, image.Rect(560, 90, 790, 300).Add(image.Pt(243*(i%3), 273*(i/3))))
		}
		for _, area := range areas {
			if coloured(picture, area) < 0.005 {
				t.Errorf("%s: the view at %v is empty", theme, area)
			}
		}
		if _, g, _, _ := picture.At(2, 2).RGBA(); (g < 0x8000) != (theme == "dark") {
			t.Errorf("%s: the bar's colour is %v", theme, picture.At(2, 2))
		}
	}
}

func TestScreenshotRefusesWhatItCannotShow(t *testing.T) {
	small := compute.Source{Spec: dataset.Spec{Name: "noise", N: 50}}
	for want, l := range map[string]workspace.Launch{
		"absent.csv":   {Pipeline: compute.FromFile(filepath.Join(t.TempDir(), "absent.csv"))},
		"k is 99":      {Pipeline: compute.Pipeline{Source: small, Options: compute.Options{Method: compute.Isomap, K: 99}}},
		"k is 98":      {Pipeline: compute.Pipeline{Source: small, Options: compute.Options{K: 98}}},
		`"hue"`:        {Pipeline: compute.Pipeline{Source: small}, Color: "hue"},
		"no example":   {Example: "none"},
		"no data set ": {Pipeline: compute.FromSpec(dataset.Spec{Name: "none"})},
	} {
		if _, err := Screenshot(t.Context(), l, screenSize); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %s", err, want)
		}
	}
}

// BenchmarkFrame times all of a 1600 × 1000 frame while the input turns: layout, the cloud and Gio's drawing.
func BenchmarkFrame(b *testing.B) { benchmarkTurning(b, image.Pt(1600, 1000)) }

// BenchmarkFrameAt4K is BenchmarkFrame at 3840 × 2160.
func BenchmarkFrameAt4K(b *testing.B) { benchmarkTurning(b, image.Pt(3840, 2160)) }

func benchmarkTurning(b *testing.B, size image.Point) {
	b.Setenv("EGL_PLATFORM", "surfaceless")
	surface, err := headless.NewWindow(size.X, size.Y)
	if err != nil {
		b.Fatal(err)
	}
	ws, err := workspace.New(workspace.Launch{}, nil)
	if err != nil {
		b.Fatal(err)
	}
	defer ws.Close()
	g := newGraphics()
	defer g.close()
	contents := panel.New(ws, panel.Graphics{Draw: g.draw})
	d := widgettest.New(b, size, func(gtx layout.Context) {
		contents.Layout(gtx)
		// Reading a pixel back waits for the drawing to end.
		if err := errors.Join(surface.Frame(gtx.Ops), surface.Screenshot(image.NewRGBA(image.Rect(0, 0, 1, 1)))); err != nil {
			b.Fatal(err)
		}
	})
	for range 3 {
		if err := ws.Settle(b.Context()); err != nil {
			b.Fatal(err)
		}
		d.Wait(time.Second)
	}
	at := d.Middle("Points of Input")
	d.Hover(at)
	d.Send(pointer.Event{Kind: pointer.Press, Position: at, Buttons: pointer.ButtonPrimary})
	b.ReportAllocs()
	for b.Loop() {
		at = at.Add(f32.Pt(5, 0))
		d.Router.Queue(pointer.Event{Kind: pointer.Move, Source: pointer.Mouse, Position: at, Buttons: pointer.ButtonPrimary})
		d.Frame()
	}
}
