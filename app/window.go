//go:build cgo && !nowindow

// Package app opens Unroll's window, or draws it with no display.
package app

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"time"

	gio "gioui.org/app"
	"gioui.org/op"

	"github.com/unroll-app/unroll/app/desktop"
	"github.com/unroll-app/unroll/app/filedialog"
	"github.com/unroll-app/unroll/app/panel"
	"github.com/unroll-app/unroll/app/workspace"
)

// Run opens the window. It must be called on the main goroutine, and returns
// only if the window cannot open: closing the window ends the process.
func Run(l workspace.Launch) error {
	if err := findDisplay(); err != nil {
		return err
	}
	window := new(gio.Window)
	l.Preferences = workspace.PreferencesPath()
	l.IdleRows = math.MaxInt
	ws, err := workspace.New(l, window.Invalidate)
	if err != nil {
		return err
	}
	gio.ID = "unroll"
	f := &frame{window: window, preferences: ws.Preferences}
	f.open()
	go func() {
		status := 0
		if err := loop(f, ws); err != nil {
			fmt.Fprintf(desktop.Stderr(), "unroll: the window failed: %v; check the display, and run 'unroll doctor'\n", err)
			status = 1
		}
		os.Exit(status)
	}()
	// Some systems need their main thread, and Gio never gives it back.
	for e := range gio.Events {
		// macOS hands over a file in this way, and not as an argument.
		if opened, ok := e.(gio.URLEvent); ok && opened.URL.Scheme == "file" {
			ws.Scheduler.Post(func() { ws.OpenPath(opened.URL.Path) })
		}
	}
	return nil
}

// findDisplay refuses a Linux session that has no display.
func findDisplay() error {
	switch {
	case runtime.GOOS != "linux" || os.Getenv("DISPLAY") != "":
		return nil
	case os.Getenv("WAYLAND_DISPLAY") == "":
		return errors.New("there is no display to open the window on; 'unroll screenshot -o shot.png' needs none")
	}
	// Gio draws an exported picture on EGL's default display, which Mesa otherwise takes to be X11's.
	return os.Setenv("EGL_PLATFORM", "wayland")
}

// loop draws a frame whenever there is input or news, and otherwise sleeps.
func loop(f *frame, ws *workspace.Workspace) error {
	window := f.window
	g := newGraphics()
	contents := panel.New(ws, panel.Graphics{Draw: g.draw, Rasterize: rasterize(true)})
	defer closeSoon(ws)
	var (
		ops   op.Ops
		title string
		quit  bool
	)
	contents.Host.ToggleFullScreen = f.toggleFullScreen
	contents.Host.Quit = func() {
		ws.Document.Confirm(func() {
			ws.Document.Discard()
			quit = true
		})
		window.Invalidate()
	}
	for !quit {
		switch e := window.Event().(type) {
		case gio.DestroyEvent:
			return e.Err
		case *gio.ClosingEvent:
			// Windows, macOS, Wayland and X11 all ask first. If the window ends in another way, the backup remains.
			e.Abort()
			contents.Host.Quit()
		case gio.ConfigEvent:
			f.mode = e.Config.Mode
			contents.Host.IsFullScreen = f.mode == gio.Fullscreen
		case gio.ViewEvent:
			parent := x11Window(e)
			if parent != 0 {
				contents.SetWheelStep(20) // Ten for the press, and ten for the release.
			}
			if e.Valid() {
				workspace.Go(ws.Scheduler, "", fileDialogs(parent), contents.UseFileDialogs)
			}
		case gio.FrameEvent:
			f.remember(e)
			contents.Layout(gio.NewContext(&ops, e))
			e.Frame(&ops)
			ws.Document.KeepBackup()
			if now := contents.Title(); now != title {
				title = now
				window.Option(gio.Title(title))
			}
		}
	}
	return nil
}

// fileDialogs returns the work of finding the system's dialogs, if it has any, for a window.
func fileDialogs(parent uintptr) func(context.Context) (filedialog.Chooser, error) {
	return func(ctx context.Context) (filedialog.Chooser, error) {
		choose := filedialog.System(ctx)
		if choose == nil {
			return nil, nil
		}
		return func(ctx context.Context, r filedialog.Request) (string, error) {
			r.Parent = parent
			return choose(ctx, r)
		}, nil
	}
}

// closeSoon gives work a moment to stop, so that unsaved changes are kept and an unfinished export removes its draft.
func closeSoon(ws *workspace.Workspace) {
	closed := make(chan struct{})
	go func() {
		ws.Close()
		close(closed)
	}()
	select {
	case <-closed:
	case <-time.After(time.Second):
	}
}
