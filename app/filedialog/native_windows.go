package filedialog

import (
	"context"
	"runtime"

	"golang.org/x/sys/windows"
)

var (
	user32 = windows.NewLazySystemDLL("user32.dll")
	// closeWindow is a callback for EnumThreadWindows.
	closeWindow = windows.NewCallback(func(window, _ uintptr) uintptr {
		const wmClose = 0x10
		_, _, _ = user32.NewProc("PostMessageW").Call(window, wmClose, 0, 0) // It may have closed already.
		return 1
	})
)

// choose gives the dialog a thread of its own, which ends with it, since it needs COM and is found by its thread.
func choose(ctx context.Context, r Request) (path string, err error) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread()
		if windows.CoInitializeEx(0, windows.COINIT_APARTMENTTHREADED) == nil {
			defer windows.CoUninitialize()
		}
		thread := uintptr(windows.GetCurrentThreadId())
		defer context.AfterFunc(ctx, func() { _, _, _ = user32.NewProc("EnumThreadWindows").Call(thread, closeWindow, 0) })()
		path, err = show(r)
	}()
	<-done
	return path, err
}
