// Package compute embeds the rows of a matrix in a few dimensions by spectral
// manifold learning, scores the result and says why it went wrong.
//
// [Embed] does one embedding. For several of the same rows, [Prepare] them once:
// all methods then share one neighbour search. The package builds without cgo
// and runs on the CPU; a [Processor] moves the pairwise work to a GPU.
//
// The same input and options give the same bytes on the same processor, at any
// thread count. Everything that takes a context stops soon after a cancel.
//
// Work that cannot fit in memory is refused with an estimate. The package leaves
// the garbage collector's settings to the program: see [MemoryLimit].
package compute
