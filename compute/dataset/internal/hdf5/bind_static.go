//go:build !cgo

package hdf5

import "github.com/unroll-app/unroll/compute/internal/advice"

// bind fails, since loading a library would make a static build depend on the system's linker.
func (*library) bind() error {
	return advice.BadData.Errorf("it is an HDF5 file, which takes the library libhdf5 to read, and this static build cannot load it").Try(
		advice.Remedy{Label: "Install the full Unroll and libhdf5"}, advice.Remedy{Label: "Save the data as a 10x folder, .npz or Parquet"})
}
