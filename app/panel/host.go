package panel

import (
	"runtime"

	"gioui.org/io/key"

	"github.com/unroll-app/unroll/app/filedialog"
	"github.com/unroll-app/unroll/app/panel/command"
)

// Host is what only a real window can do. Tests and screenshots leave it empty.
type Host struct {
	// Quit closes the window, after asking about unsaved work.
	Quit             func()
	ToggleFullScreen func()
	IsFullScreen     bool
}

// SetWheelStep says how far the window system scrolls for one notch of a mouse wheel.
func (w *Window) SetWheelStep(pixels float32) { w.ui.WheelStep = pixels }

// UseFileDialogs has the window ask for files through the system, unless choose is nil.
func (w *Window) UseFileDialogs(choose filedialog.Chooser) { w.picker.System = choose }

func (h Host) commands() []command.Command {
	fullScreen := command.Command{ID: "full-screen", Menu: command.View, Title: "Full screen", Tip: "Fill the screen, or go back to a window",
		Key: key.NameF11, Anywhere: true, Checked: h.IsFullScreen, Do: h.ToggleFullScreen}
	if runtime.GOOS == "darwin" {
		fullScreen.Key, fullScreen.Modifiers = "F", key.ModCtrl|key.ModCommand
	}
	return []command.Command{
		fullScreen,
		{Menu: command.File},
		{ID: "quit", Menu: command.File, Title: "Quit", Tip: "Close Unroll", Key: "Q", Modifiers: key.ModShortcut, Anywhere: true, Do: h.Quit},
	}
}
