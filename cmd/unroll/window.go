//go:build cgo && !nowindow

package main

import "github.com/unroll-app/unroll/app"

func init() { platform.Window, platform.Screenshot = app.Run, app.Screenshot }
