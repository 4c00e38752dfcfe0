//go:build windows

package desktop

import (
	"io"
	"os"
	"runtime"
	"unsafe"

	"github.com/inconshreveable/mousetrap"
	"golang.org/x/sys/windows"
)

var (
	kernel32 = windows.NewLazySystemDLL("kernel32.dll")
	user32   = windows.NewLazySystemDLL("user32.dll")
)

// call returns a system function's result, or zero if this Windows lacks the function.
//
//go:uintptrescapes
func call(library *windows.LazyDLL, name string, arguments ...uintptr) uintptr {
	function := library.NewProc(name)
	if function.Find() != nil {
		return 0
	}
	result, _, _ := function.Call(arguments...)
	return result
}

// Stderr returns where messages reach the user: standard error or, while there is none, a message box.
func Stderr() io.Writer {
	if _, err := os.Stderr.Stat(); err == nil && !leftConsole {
		return os.Stderr
	}
	return messageBox{}
}

type messageBox struct{}

func (messageBox) Write(text []byte) (int, error) {
	message, err := windows.UTF16PtrFromString(string(text))
	if err == nil {
		_, err = windows.MessageBox(0, message, windows.StringToUTF16Ptr("Unroll"), windows.MB_ICONERROR)
	}
	return len(text), err
}

var leftConsole bool

// LeaveConsole closes the console that Windows opens for a double click. One that
// a shell shares is kept. It must come before any other use of this package.
func LeaveConsole() {
	var processes [2]uint32
	if call(kernel32, "GetConsoleProcessList", uintptr(unsafe.Pointer(&processes)), uintptr(len(processes))) == 1 && mousetrap.StartedByExplorer() {
		leftConsole = call(kernel32, "FreeConsole") != 0
	}
}

// Fit shrinks the size of a window's contents, in device-independent pixels, until
// the window fits the main screen beside the task bar. Windows itself lets it overflow.
func Fit(width, height int) (int, int) {
	const (
		getWorkArea             = 0x30
		plainDPI                = 96
		frameWidth, frameHeight = 16, 40
	)
	// Both answers are in the units of the thread that asks.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var area windows.Rect
	dpi := int(call(user32, "GetDpiForSystem"))
	if dpi == 0 || call(user32, "SystemParametersInfoW", getWorkArea, 0, uintptr(unsafe.Pointer(&area)), 0) == 0 {
		return width, height
	}
	return min(width, int(area.Right-area.Left)*plainDPI/dpi-frameWidth), min(height, int(area.Bottom-area.Top)*plainDPI/dpi-frameHeight)
}
