package device

/*
#cgo CFLAGS: -DGL_SILENCE_DEPRECATION
#cgo LDFLAGS: -framework OpenGL
#include <OpenGL/OpenGL.h>

// The 3.2 profile stands for the newest core version, which on macOS is 4.1.
static CGLError openContext(CGLContextObj *context) {
	CGLPixelFormatAttribute attributes[] = {
		kCGLPFAOpenGLProfile, (CGLPixelFormatAttribute)kCGLOGLPVersion_3_2_Core,
		kCGLPFAAllowOfflineRenderers, 0,
	};
	CGLPixelFormatObj format = NULL;
	GLint screens;
	CGLError err = CGLChoosePixelFormat(attributes, &format, &screens);
	if (err != kCGLNoError) {
		return err;
	}
	err = CGLCreateContext(format, NULL, context);
	CGLReleasePixelFormat(format);
	if (err == kCGLNoError && (err = CGLSetCurrentContext(*context)) != kCGLNoError) {
		CGLReleaseContext(*context);
	}
	return err;
}
*/
import "C"

import "errors"

const driverAdvice = "run the program in a desktop session"

// openers lists one device, since the system decides which GPU a program gets.
func openers() []opener { return []opener{openCGL} }

func openCGL() (release func(), err error) {
	var context C.CGLContextObj
	if code := C.openContext(&context); code != C.kCGLNoError {
		return nil, errors.New(C.GoString(C.CGLErrorString(code)))
	}
	return func() {
		C.CGLSetCurrentContext(nil)
		C.CGLReleaseContext(context)
	}, nil
}

// wasReset asks CGL, since macOS has no robust contexts. It knows only of the
// restarts that the current context caused.
func wasReset(Info) bool {
	var status C.GLint
	C.CGLGetParameter(C.CGLGetCurrentContext(), C.kCGLCPGPURestartStatus, &status)
	return status != C.kCGLCPGPURestartStatusNone
}
