//go:build !windows

package desktop

import (
	"io"
	"os"
)

// Stderr returns where messages reach the user.
func Stderr() io.Writer { return os.Stderr }

// LeaveConsole does nothing here: no system but Windows opens a console for a program.
func LeaveConsole() {}

// Fit returns the size unchanged, since the window manager keeps a window on the screen.
func Fit(width, height int) (int, int) { return width, height }
