package hdf5

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"unsafe"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/memory"
)

// Text is n's first text, or empty if it has none.
func (n *Node) Text() string {
	if texts, _ := n.Texts(context.Background()); len(texts) > 0 {
		return texts[0]
	}
	return ""
}

// Texts returns all of n's texts.
func (n *Node) Texts(ctx context.Context) ([]string, error) {
	if !n.IsText() {
		return nil, errLacking
	}
	count, err := n.count(n.size + 32)
	if err != nil || count == 0 {
		return nil, err
	}
	valueType := n.valueType()
	defer lib.H5Idec_ref(valueType)
	texts := make([]string, count)
	if !n.variable {
		packed := make([]byte, count*n.size)
		err = n.read(ctx, valueType, unsafe.Pointer(&packed[0]), n.size)
		for i := range texts {
			text, _, _ := bytes.Cut(packed[i*n.size:][:n.size], []byte{0})
			texts[i] = string(text)
		}
		return texts, err
	}
	pointers := make([]*byte, count)
	err = n.read(ctx, valueType, unsafe.Pointer(&pointers[0]), int(unsafe.Sizeof(pointers[0])))
	for i, start := range pointers {
		length := 0
		for start != nil && *(*byte)(unsafe.Add(unsafe.Pointer(start), length)) != 0 {
			length++
		}
		texts[i] = string(unsafe.Slice(start, length))
		lib.H5free_memory(start)
	}
	return texts, err
}

// Referents returns the nodes that a dataset of references points to, or nil for any other node.
func (n *Node) Referents(ctx context.Context) ([]*Node, error) {
	if n == nil || n.class != classReference {
		return nil, nil
	}
	count, err := n.count(1024) // An open node costs the library about this much.
	if err != nil || count == 0 {
		return nil, err
	}
	references, nodes := make([]uint64, count), make([]*Node, count)
	if err := n.read(ctx, *lib.H5T_STD_REF_OBJ_g, unsafe.Pointer(&references[0]), 8); err != nil {
		return nil, err
	}
	for i := range nodes {
		nodes[i] = n.open(lib.H5Rdereference2(n.id, 0, 0, &references[i]), n.Path)
	}
	return nodes, nil
}

// Numbers returns all of n's numbers, with the last axis varying fastest.
func Numbers[T int | float64](ctx context.Context, n *Node) ([]T, error) {
	if !n.IsNumeric() {
		return nil, errLacking
	}
	count, err := n.count(8)
	if err != nil {
		return nil, err
	}
	numbers, err := huge.Claim[T](ctx, count)
	if err != nil {
		return nil, err
	}
	return numbers, Read(ctx, n, numbers)
}

// Read is Numbers into a slice of the right length.
func Read[T int | float64](ctx context.Context, n *Node, dst []T) error {
	count, err := n.count(0)
	if err != nil || count == 0 || readChunks(ctx, n, dst[:count]) {
		return err
	}
	as := *lib.H5T_NATIVE_DOUBLE_g
	if _, isInt := any(dst[0]).(int); isInt {
		as = *lib.H5T_NATIVE_INT64_g
	}
	return n.read(ctx, as, unsafe.Pointer(&dst[:count][0]), 8)
}

var errLacking = errors.New("it lacks a part that its format requires; save it again")

// count is the number of n's values, if they are within the limit and there is memory for so many bytes each.
func (n *Node) count(bytesEach int) (int, error) {
	count := 1.0
	for _, length := range n.Shape {
		count *= float64(length)
	}
	if count*float64(n.size) > float64(n.limit) {
		return 0, advice.TooLarge.Errorf("its array %q unpacks to more than the limit of 4 GiB", n.Path).Try(advice.FewerRows)
	}
	return int(count), memory.Check("reading it", int64(count)*int64(bytesEach), advice.FewerRows)
}

// read converts n's values to a type of some size. It takes a dataset in slabs, between which it can stop.
func (n *Node) read(ctx context.Context, as id, to unsafe.Pointer, size int) error {
	failure := fmt.Errorf("its array %q is damaged; copy or save the file again", n.Path)
	if n.kind != isDataset {
		if lib.H5Aread(n.id, as, to) < 0 {
			return failure
		}
		return nil
	}
	chunk, err := n.checkStorage()
	if err != nil {
		return err
	}
	if n.Shape == nil {
		if lib.H5Dread(n.id, as, 0, 0, 0, to) < 0 {
			return failure
		}
		return nil
	}
	var start, lengths [maxAxes]uint64
	rowSize := size
	for axis, length := range n.Shape[1:] {
		lengths[axis+1] = uint64(length)
		rowSize *= length
	}
	const slabBytes = 32 << 20
	step := (slabBytes/rowSize/chunk + 1) * chunk // Whole chunks are unpacked only once.
	from := lib.H5Dget_space(n.id)
	defer lib.H5Idec_ref(from)
	for row := 0; row < n.Shape[0] && ctx.Err() == nil; row += step {
		start[0], lengths[0] = uint64(row), uint64(min(step, n.Shape[0]-row))
		lib.H5Sselect_hyperslab(from, 0, &start[0], nil, &lengths[0], nil)
		slab := lib.H5Screate_simple(int32(len(n.Shape)), &lengths[0], nil)
		status := lib.H5Dread(n.id, as, slab, from, 0, unsafe.Add(to, row*rowSize))
		lib.H5Idec_ref(slab)
		if status < 0 {
			return failure
		}
	}
	return ctx.Err()
}

// checkStorage refuses a dataset that cannot be read from the file alone. It returns the rows in each of its chunks.
func (n *Node) checkStorage() (chunkRows int, err error) {
	storage := lib.H5Dget_create_plist(n.id)
	defer lib.H5Idec_ref(storage)
	layout := lib.H5Pget_layout(storage)
	chunk := [maxAxes]uint64{1}
	switch {
	case layout == layoutVirtual || lib.H5Pget_external_count(storage) != 0:
		return 0, fmt.Errorf("its array %q is kept in other files; save it into this one", n.Path)
	case lib.H5Pall_filters_avail(storage) <= 0:
		return 0, fmt.Errorf("its array %q has a compression, such as LZF, that this libhdf5 lacks; save it with gzip or with none", n.Path)
	case layout == layoutChunked:
		lib.H5Pget_chunk(storage, maxAxes, &chunk[0])
	}
	return max(1, int(chunk[0])), nil
}
