//go:build cgo

package hdf5

import (
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// openLibrary returns nil if no folder on the PATH holds libhdf5. The working folder, where a download may lie, is not searched.
func openLibrary() (lookUp func(symbol string) (uintptr, error)) {
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		if !filepath.IsAbs(folder) {
			continue
		}
		if handle, err := windows.LoadLibraryEx(filepath.Join(folder, "hdf5.dll"), 0, windows.LOAD_WITH_ALTERED_SEARCH_PATH); err == nil {
			return func(symbol string) (uintptr, error) { return windows.GetProcAddress(handle, symbol) }
		}
	}
	return nil
}
