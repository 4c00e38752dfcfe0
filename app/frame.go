//go:build cgo && !nowindow

package app

import (
	"math"
	"runtime"

	gio "gioui.org/app"
	"gioui.org/io/system"
	"gioui.org/unit"

	"github.com/unroll-app/unroll/app/desktop"
	"github.com/unroll-app/unroll/app/workspace"
)

// frame looks after the window's size and mode, and remembers them for the next window.
type frame struct {
	window      *gio.Window
	preferences *workspace.Preferences
	mode        gio.WindowMode
}

// open sets up a window that has yet to show.
func (f *frame) open() {
	f.window.Option(gio.Title("Unroll"), gio.MinSize(fitted(leastWidth, leastHeight)))
	f.restore()
	if runtime.GOOS == "windows" && !f.preferences.Window.Maximized { // It places a window without regard to its size.
		f.window.Perform(system.ActionCenter)
	}
}

// A window's sides lie between these, in dp. The largest is only for a damaged file of preferences.
const leastWidth, leastHeight, largestSide = 1024, 600, 8192

// restore gives the window the size that it last had outside full screen.
func (f *frame) restore() {
	size := f.preferences.Window
	f.window.Option(gio.Size(fitted(min(max(size.Width, leastWidth), largestSide), min(max(size.Height, leastHeight), largestSide))))
	if size.Maximized {
		f.window.Option(gio.Maximized.Option())
	}
}

func (f *frame) toggleFullScreen() {
	if f.mode == gio.Fullscreen {
		f.restore()
	} else {
		f.window.Option(gio.Fullscreen.Option())
	}
}

// remember notes the size at which a frame is drawn.
func (f *frame) remember(e gio.FrameEvent) {
	size := f.preferences.Window
	dp := func(pixels int) int { return int(math.Round(float64(e.Metric.PxToDp(pixels)))) }
	switch f.mode {
	case gio.Windowed:
		size = workspace.WindowSize{Width: dp(e.Size.X), Height: dp(e.Size.Y)}
	case gio.Maximized:
		size.Maximized = true
	case gio.Fullscreen, gio.Minimized:
	}
	f.preferences.SetWindow(size)
}

// fitted returns a window size that the screen has room for.
func fitted(width, height int) (unit.Dp, unit.Dp) {
	width, height = desktop.Fit(width, height)
	return unit.Dp(width), unit.Dp(height)
}
