//go:build cgo && !nowindow

package main

import (
	"github.com/spf13/cobra"

	"github.com/unroll-app/unroll/app"
	"github.com/unroll-app/unroll/app/desktop"
)

func init() {
	platform.Window = app.Run
	platform.Screenshot = app.Screenshot

	// On Windows, cobra would otherwise refuse to start from a double click.
	cobra.MousetrapHelpText = ""
	desktop.LeaveConsole()
}
