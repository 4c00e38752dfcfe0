//go:build cgo && unix

package hdf5

import "github.com/ebitengine/purego"

// openLibrary tries the names that systems give libhdf5, and returns nil if none opens.
func openLibrary() (lookUp func(symbol string) (uintptr, error)) {
	var names []string
	for _, version := range []string{".320", ".310", ".200", ".103", ".100", ""} {
		names = append(names, "libhdf5_serial.so"+version, "libhdf5.so"+version)
	}
	for _, name := range append(names, "libhdf5.dylib", "/opt/homebrew/lib/libhdf5.dylib", "/usr/local/lib/libhdf5.dylib") {
		if handle, err := purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_LOCAL); err == nil {
			return func(symbol string) (uintptr, error) { return purego.Dlsym(handle, symbol) }
		}
	}
	return nil
}
