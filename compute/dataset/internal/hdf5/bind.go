//go:build cgo

package hdf5

import (
	"errors"
	"reflect"
	"runtime"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/unroll-app/unroll/compute/internal/advice"
)

// bind loads the library, and sets each field to the symbol of its name.
func (l *library) bind() error {
	install := advice.Remedy{Label: "Install it (Debian and Ubuntu: libhdf5-103-1 or libhdf5-310; Fedora: hdf5)"}
	switch runtime.GOOS {
	case "darwin":
		install.Label = "Install it (brew install hdf5)"
	case "windows":
		install.Label = "Put hdf5.dll from The HDF Group on the PATH"
	}
	lookUp := openLibrary()
	if lookUp == nil {
		return advice.BadData.Errorf("it is an HDF5 file, which takes the library libhdf5 to read").Try(install)
	}
	for field, value := range reflect.ValueOf(l).Elem().Fields() {
		address, err := lookUp(field.Name)
		switch {
		case err != nil && field.Tag.Get("hdf5") == "optional":
		case err != nil:
			return errors.New("it is an HDF5 file, which takes release 1.10 or later of libhdf5 to read; install a newer one")
		case field.Type.Kind() == reflect.Func:
			purego.RegisterFunc(value.Addr().Interface(), address)
		default:
			value.Set(reflect.ValueOf(*(**id)(unsafe.Pointer(&address)))) // The variable lies in the library's own memory.
		}
	}
	if l.H5open() < 0 {
		return errors.New("libhdf5 did not start; install it again")
	}
	return nil
}
