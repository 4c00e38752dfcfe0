//go:build cgo && !nowindow && !(linux || freebsd || openbsd)

package app

import gio "gioui.org/app"

func isX11(gio.ViewEvent) bool { return false }
