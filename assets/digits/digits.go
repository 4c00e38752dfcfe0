// Package digits embeds part of the MNIST database of handwritten digits.
// LICENSE in this folder gives the credit and the terms.
package digits

import _ "embed" // The files below need it.

// The files are in MNIST's own format, gzipped IDX. scripts/pack-digits.py makes them.
var (
	// Ones is the 6,742 ones of the training set, in file order.
	//go:embed ones-images.idx.gz
	Ones string

	// Test is the 10,000 images of the test set.
	//go:embed test-images.idx.gz
	Test string

	// TestLabels is the digit that each image of Test shows.
	//go:embed test-labels.idx.gz
	TestLabels string
)
