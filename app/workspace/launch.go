package workspace

import (
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

// Launch says what a window opens with. The zero value shows six methods on the swiss roll.
type Launch struct {
	// Path names a file to open, and Read says how. Without one, Spec names a built-in data set.
	Spec   dataset.Spec
	Path   string
	Read   dataset.ReadOptions
	Metric compute.Metric

	// Methods fills the grid. If it is empty, Options.Method does so alone, or else the first six.
	Methods []compute.Method
	// Options holds parameters, each for every method that takes it.
	Options compute.Options

	// Example names one of Examples, in place of the data and the methods. Options still apply.
	Example string
	// Color names what the points are coloured by, such as a column. Empty chooses.
	Color string
	// Theme is "light", "dark", or empty to choose.
	Theme string

	// Processor may be nil, for the CPU.
	Processor *compute.Processor
}
