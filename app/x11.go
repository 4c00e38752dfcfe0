//go:build cgo && !nowindow && (linux || freebsd || openbsd)

package app

import gio "gioui.org/app"

// x11Window returns the window's number under X11, and otherwise zero.
func x11Window(e gio.ViewEvent) uintptr {
	view, _ := e.(gio.X11ViewEvent)
	return view.Window
}
