package device

/*
#cgo LDFLAGS: -lopengl32 -lgdi32
#include <windows.h>
#include <GL/gl.h>
#include <GL/wglext.h>

// WGL makes contexts only for a window, which need never be shown.
static HWND hiddenWindow(void) {
	HWND window = CreateWindowA("STATIC", "", WS_POPUP, 0, 0, 1, 1, NULL, NULL, GetModuleHandleA(NULL), NULL);
	if (window) {
		PIXELFORMATDESCRIPTOR format = {
			.nSize = sizeof format, .nVersion = 1, .iPixelType = PFD_TYPE_RGBA, .cColorBits = 32,
			.dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL,
		};
		HDC dc = GetDC(window);
		SetPixelFormat(dc, ChoosePixelFormat(dc, &format), &format);
		ReleaseDC(window, dc);
	}
	return window;
}

// The function that makes a core context can be found only through a legacy one.
static HGLRC coreContext(HDC dc, const int *attributes) {
	HGLRC legacy = wglCreateContext(dc), core = NULL;
	if (legacy && wglMakeCurrent(dc, legacy)) {
		PFNWGLCREATECONTEXTATTRIBSARBPROC create = (void *)wglGetProcAddress("wglCreateContextAttribsARB");
		core = create ? create(dc, NULL, attributes) : NULL;
		wglMakeCurrent(NULL, NULL);
	}
	wglDeleteContext(legacy);
	return core;
}

// The handles are small numbers, which Go must not hold as pointers.
typedef struct { UINT_PTR window, dc, context; } Handles;

static void closeContext(Handles h) {
	wglMakeCurrent(NULL, NULL);
	wglDeleteContext((HGLRC)h.context);
	ReleaseDC((HWND)h.window, (HDC)h.dc);
	DestroyWindow((HWND)h.window);
}

static BOOL openContext(Handles *h, const int *attributes) {
	HWND window = hiddenWindow();
	if (!window) {
		return FALSE;
	}
	HDC dc = GetDC(window);
	HGLRC context = coreContext(dc, attributes);
	*h = (Handles){(UINT_PTR)window, (UINT_PTR)dc, (UINT_PTR)context};
	if (context && wglMakeCurrent(dc, context)) {
		return TRUE;
	}
	closeContext(*h);
	return FALSE;
}
*/
import "C"

import "errors"

const driverAdvice = "install the graphics card's own driver"

// openers lists one device, since the system decides which GPU a program gets.
func openers() []opener { return []opener{openWGL} }

func openWGL() (release func(), err error) {
	var handles C.Handles
	for _, wanted := range profiles {
		if C.openContext(&handles, &wanted.attributes()[0]) != 0 {
			return func() { C.closeContext(handles) }, nil
		}
	}
	return nil, errors.New("WGL has no core profile")
}

func (p profile) attributes() []C.int {
	attributes := []C.int{
		C.WGL_CONTEXT_MAJOR_VERSION_ARB, C.int(p.major),
		C.WGL_CONTEXT_MINOR_VERSION_ARB, C.int(p.minor),
		C.WGL_CONTEXT_PROFILE_MASK_ARB, C.WGL_CONTEXT_CORE_PROFILE_BIT_ARB,
	}
	if p.robust {
		attributes = append(attributes,
			C.WGL_CONTEXT_FLAGS_ARB, C.WGL_CONTEXT_ROBUST_ACCESS_BIT_ARB,
			C.WGL_CONTEXT_RESET_NOTIFICATION_STRATEGY_ARB, C.WGL_LOSE_CONTEXT_ON_RESET_ARB)
	}
	return append(attributes, 0)
}
