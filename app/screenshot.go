//go:build cgo && !nowindow

package app

import (
	"context"
	"fmt"
	"image"
	"os"

	"github.com/unroll-app/unroll/app/panel"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
)

// sweptRows is the most rows for which a screenshot waits for whole curves and the verdict.
const sweptRows = 5000

// Screenshot returns the window's picture once all its work is done. It needs no display.
func Screenshot(ctx context.Context, l workspace.Launch, size image.Point) (image.Image, error) {
	if min(size.X, size.Y) < 1 || max(size.X, size.Y) > panel.MaxSide {
		return nil, fmt.Errorf("cannot draw %d×%d pixels: each side must be from 1 to %d", size.X, size.Y, panel.MaxSide)
	}
	// This is the only way to make Gio, and Mesa beneath it, look for no window system.
	if err := os.Setenv("EGL_PLATFORM", "surfaceless"); err != nil {
		return nil, err
	}
	if l.Study == "" {
		l.IdleRows = sweptRows
	}
	ws, err := workspace.New(l, nil)
	if err != nil {
		return nil, err
	}
	defer closeSoon(ws)
	g := newGraphics()
	defer g.close()
	contents := panel.New(ws, panel.Graphics{Draw: g.draw, Rasterize: rasterize(false)})
	// A panel starts the work behind its plots only when it is laid out.
	for {
		if err := ws.Settle(ctx); err != nil {
			return nil, err
		}
		if err := refusedParameter(ws, l.Pipeline.Options); err != nil {
			return nil, err
		}
		if develop := contents.Still(size); ws.Scheduler.Idle() {
			return develop(ctx)
		}
	}
}

// refusedParameter returns the error of a view that failed with one of the given parameters.
// Any other failure is part of the picture.
func refusedParameter(ws *workspace.Workspace, given compute.Options) error {
	for _, v := range ws.Grid.Views {
		for _, p := range compute.Parameters() {
			if v.Err != nil && given.Get(p.Name) != 0 && v.Options.Get(p.Name) != 0 {
				return v.Err
			}
		}
	}
	return nil
}
