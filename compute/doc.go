// Package compute embeds the rows of a matrix in a few dimensions by spectral
// manifold learning, t-SNE or UMAP, scores the result and says why it went wrong.
//
// [Embed] does one embedding. For several of the same rows, [Prepare] them once:
// all methods then share one neighbour search. The package builds without cgo
// and runs on the CPU; a [Processor] moves the pairwise work to a GPU.
//
// An [Embedding] can place new rows and list its findings. [Data.Score] measures
// any coordinates, and [Data.Trust] says whether to believe them with no ground truth.
// A [Pipeline] describes all steps from a file to a method as plain data, and a
// [Runner] runs it. A failure that the user can mend is an [Error].
//
// The same input and options give the same bytes on the same processor, at any
// thread count. Everything that takes a context stops soon after a cancel.
//
// Work that cannot fit in memory is refused with an estimate. The package leaves
// the garbage collector's settings to the program: see [MemoryLimit].
package compute
