//go:build cgo && !windows && !darwin

package device

/*
#cgo pkg-config: egl
#cgo CFLAGS: -DEGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

// Once a program links C, glibc reserves 64 MiB of addresses for each thread, Go's and the
// driver's alike. Under "ulimit -v" those would crowd out the heap, so all share one arena.
#ifdef __GLIBC__
#include <malloc.h>
#include <sys/resource.h>

__attribute__((constructor)) static void shareOneArena(void) {
	struct rlimit addresses;
	if (getrlimit(RLIMIT_AS, &addresses) == 0 && addresses.rlim_cur != RLIM_INFINITY) {
		mallopt(M_ARENA_MAX, 1);
	}
}
#endif

// go-gl finds OpenGL through this one GLX function. Answering from EGL lets the
// linker drop libGL, and with it the X libraries that a server lacks.
__attribute__((visibility("hidden"))) void *glXGetProcAddress(const char *name) {
	return eglGetProcAddress(name);
}

static EGLint listDevices(EGLDeviceEXT *devices, EGLint most) {
	PFNEGLQUERYDEVICESEXTPROC query = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
	EGLint count = 0;
	return query && query(most, devices, &count) ? count : 0;
}

static const char *deviceExtensions(EGLDeviceEXT device) {
	PFNEGLQUERYDEVICESTRINGEXTPROC query = (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
	return query ? query(device, EGL_EXTENSIONS) : NULL;
}
*/
import "C"

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unsafe"
)

const driverAdvice = "install a graphics driver with EGL (on Debian or Ubuntu, libegl1 and libgl1-mesa-dri)"

// Mesa warns on standard error about each device that it tries and cannot use.
// The environment is set this early because C's getenv is not safe beside a setenv.
func init() {
	if _, chosen := os.LookupEnv("EGL_LOG_LEVEL"); !chosen {
		_ = os.Setenv("EGL_LOG_LEVEL", "fatal")
	}
}

// platform names an EGL display that needs no window system.
type platform struct {
	kind   C.EGLenum
	native unsafe.Pointer
}

// openers lists the hardware devices first. The surfaceless display serves only if
// none works, since Gio may use that one too, and terminates it when it is done.
func openers() []opener {
	var hardware, software []opener
	worked := false
	devices := make([]C.EGLDeviceEXT, 32)
	for _, d := range devices[:C.listDevices(&devices[0], C.EGLint(len(devices)))] {
		open := func() (func(), error) {
			release, err := platform{C.EGL_PLATFORM_DEVICE_EXT, unsafe.Pointer(d)}.makeCurrent()
			worked = worked || err == nil
			return release, err
		}
		if strings.Contains(C.GoString(C.deviceExtensions(d)), "EGL_MESA_device_software") {
			software = append(software, open)
		} else {
			hardware = append(hardware, open)
		}
	}
	surfaceless := func() (func(), error) {
		if worked {
			return nil, errors.New("the surfaceless display would repeat a device")
		}
		return platform{kind: C.EGL_PLATFORM_SURFACELESS_MESA}.makeCurrent()
	}
	return slices.Concat(hardware, software, []opener{surfaceless})
}

// makeCurrent never terminates the display, which the process's other contexts share.
func (p platform) makeCurrent() (release func(), err error) {
	display := C.eglGetPlatformDisplay(p.kind, p.native, nil)
	if display == 0 {
		return nil, errors.New("EGL has no driver")
	}
	if C.eglInitialize(display, nil, nil) == C.EGL_FALSE || C.eglBindAPI(C.EGL_OPENGL_API) == C.EGL_FALSE {
		return nil, eglError()
	}
	for _, wanted := range profiles {
		context := C.eglCreateContext(display, 0, nil, &wanted.attributes()[0])
		if context == nil {
			err = eglError()
			continue
		}
		release = func() {
			C.eglMakeCurrent(display, nil, nil, nil)
			C.eglDestroyContext(display, context)
			C.eglReleaseThread()
		}
		if C.eglMakeCurrent(display, nil, nil, context) == C.EGL_TRUE {
			return release, nil
		}
		err = eglError()
		release()
		return nil, err
	}
	C.eglReleaseThread()
	return nil, err
}

func (p profile) attributes() []C.EGLint {
	attributes := []C.EGLint{
		C.EGL_CONTEXT_MAJOR_VERSION, C.EGLint(p.major),
		C.EGL_CONTEXT_MINOR_VERSION, C.EGLint(p.minor),
		C.EGL_CONTEXT_OPENGL_PROFILE_MASK, C.EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
	}
	if p.robust {
		attributes = append(attributes,
			C.EGL_CONTEXT_FLAGS_KHR, C.EGL_CONTEXT_OPENGL_ROBUST_ACCESS_BIT_KHR,
			C.EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_KHR, C.EGL_LOSE_CONTEXT_ON_RESET_KHR)
	}
	return append(attributes, C.EGL_NONE)
}

func eglError() error { return fmt.Errorf("EGL error %#x", int(C.eglGetError())) }
