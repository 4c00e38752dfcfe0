//go:build cgo && !nowindow && (linux || freebsd || openbsd)

package app

import gio "gioui.org/app"

func isX11(e gio.ViewEvent) bool {
	_, ok := e.(gio.X11ViewEvent)
	return ok
}
