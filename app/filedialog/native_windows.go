package filedialog

import (
	"context"
	"runtime"
	"time"

	"golang.org/x/sys/windows"
)

var (
	user32 = windows.NewLazySystemDLL("user32.dll")
	// closeWindow is a callback for EnumThreadWindows.
	closeWindow = windows.NewCallback(func(window, _ uintptr) uintptr {
		const wmClose = 0x10
		if windows.IsWindowVisible(windows.HWND(window)) {
			_, _, _ = user32.NewProc("PostMessageW").Call(window, wmClose, 0, 0) // It may have closed already.
		}
		return 1
	})
)

// choose gives the dialog a thread of its own, which ends with it, since it needs COM and is found by its thread.
func choose(ctx context.Context, r Request) (path string, err error) {
	thread, done := make(chan uint32, 1), make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread()
		if windows.CoInitializeEx(0, windows.COINIT_APARTMENTTHREADED) == nil {
			defer windows.CoUninitialize()
		}
		thread <- windows.GetCurrentThreadId()
		path, err = show(r)
	}()
	defer context.AfterFunc(ctx, func() { closeDialog(<-thread, done) })()
	<-done
	return path, err
}

// closeDialog keeps trying until it is done, since the dialog may have yet to appear.
func closeDialog(thread uint32, done <-chan struct{}) {
	for {
		select {
		case <-done:
			return
		case <-time.After(50 * time.Millisecond):
			_, _, _ = user32.NewProc("EnumThreadWindows").Call(uintptr(thread), closeWindow, 0)
		}
	}
}
