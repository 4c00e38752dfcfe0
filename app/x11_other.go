//go:build cgo && !nowindow && !(linux || freebsd || openbsd)

package app

import gio "gioui.org/app"

func x11Window(gio.ViewEvent) uintptr { return 0 }
