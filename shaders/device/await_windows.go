package device

/*
#include <windows.h>

// Returns once the thread is sent WM_APP.
static void pumpMessages(void) {
	MSG message;
	while (GetMessageW(&message, NULL, 0, 0) != -1 && (message.hwnd || message.message != WM_APP)) {
		DispatchMessageW(&message);
	}
}
*/
import "C"

// await runs a wait on behalf of a context's thread, which meanwhile answers its
// hidden window's messages. Other programs' broadcasts would otherwise hang on that window.
func await(wait func()) {
	thread, done := C.GetCurrentThreadId(), make(chan struct{})
	go func() {
		wait()
		C.PostThreadMessageW(thread, C.WM_APP, 0, 0)
		close(done)
	}()
	C.pumpMessages()
	<-done
}
