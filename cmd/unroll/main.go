// Unroll shows where spectral manifold learning works and where it breaks.
//
// A build without cgo has no window and no GPU back end. The build tag nowindow
// leaves out only the window, and with it the need for X11 and Wayland libraries.
package main

import (
	"os"

	"github.com/unroll-app/unroll/app/cli"
	_ "github.com/unroll-app/unroll/app/heap" // It speeds up short jobs.
)

// platform is filled in by the files that this build includes.
var platform cli.Platform

func main() { os.Exit(cli.Main(platform)) }
