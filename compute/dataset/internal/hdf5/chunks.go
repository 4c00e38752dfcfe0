package hdf5

import (
	"bytes"
	"context"
	"io"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/klauspost/compress/zlib"

	"github.com/unroll-app/unroll/compute/internal/parallel"
)

// chunkReader reads a long list of numbers on all cores. libhdf5 only fetches its
// chunks as they are stored, since it would unpack and convert them on one.
type chunkReader[T int | float64] struct {
	*Node
	length  int     // A chunk holds so many numbers.
	filters []int32 // They were applied in this order.
	convert func(dst []T, src []byte)
	turn    sync.Mutex
}

// readChunks reports whether it has read all of n. Whatever is unusual or damaged is left to libhdf5.
func readChunks[T int | float64](ctx context.Context, n *Node, dst []T) bool {
	const longest = 1 << 24
	if len(n.Shape) != 1 || n.kind != isDataset || lib.H5Dread_chunk == nil {
		return false
	}
	length, err := n.checkStorage()
	r := chunkReader[T]{Node: n, length: length, filters: n.filters(), convert: converter[T](n)}
	if err != nil || length == 1 || length > min(longest, len(dst)) || r.convert == nil {
		return false
	}
	var failed atomic.Bool
	err = parallel.ForWith(ctx, len(dst), length, func() *chunkBuffers { return new(chunkBuffers) }, func(b *chunkBuffers, lo, hi int) {
		if failed.Load() || !r.unpack(b, lo) {
			failed.Store(true)
			return
		}
		r.convert(dst[lo:hi], b.data)
	})
	return err == nil && !failed.Load()
}

func (n *Node) filters() (filters []int32) {
	storage := lib.H5Dget_create_plist(n.id)
	defer lib.H5Idec_ref(storage)
	for i := range lib.H5Pget_nfilters(storage) {
		filters = append(filters, lib.H5Pget_filter2(storage, uint32(i), nil, nil, nil, 0, nil, nil))
	}
	return filters
}

// converter returns nil unless n has one of the usual types.
func converter[T int | float64](n *Node) func([]T, []byte) {
	valueType := n.valueType()
	defer lib.H5Idec_ref(valueType)
	for native, convert := range map[*id]func([]T, []byte){
		lib.H5T_NATIVE_INT32_g: widen[int32, T], lib.H5T_NATIVE_UINT32_g: widen[uint32, T], lib.H5T_NATIVE_INT64_g: widen[int64, T],
		lib.H5T_NATIVE_FLOAT_g: widen[float32, T], lib.H5T_NATIVE_DOUBLE_g: widen[float64, T],
	} {
		if lib.H5Tequal(valueType, *native) > 0 {
			return convert
		}
	}
	return nil
}

func widen[From int32 | uint32 | int64 | float32 | float64, To int | float64](dst []To, src []byte) {
	for i, v := range unsafe.Slice((*From)(unsafe.Pointer(&src[0])), len(dst)) {
		dst[i] = To(v)
	}
}

// chunkBuffers holds a chunk in data, and has a spare for each filter's result.
type chunkBuffers struct {
	data, spare []byte
	inflater    io.ReadCloser
}

// unpack puts in b the chunk that starts at some number, and reports whether it could.
func (r *chunkReader[T]) unpack(b *chunkBuffers, first int) bool {
	size := r.length * r.size
	if !r.fetch(b, uint64(first), 2*size) {
		return false
	}
	for _, filter := range slices.Backward(r.filters) {
		b.spare = slices.Grow(b.spare[:0], size)[:size]
		switch {
		case filter == filterDeflate && b.inflate():
		case filter == filterShuffle && len(b.data) == size:
			for place := range r.size {
				to := b.spare[place:]
				for i, v := range b.data[place*r.length:][:r.length] {
					to[i*r.size] = v
				}
			}
		default:
			return false
		}
		b.data, b.spare = b.spare, b.data
	}
	return len(b.data) == size
}

// fetch reads a chunk of at most so many bytes, to which all filters were applied.
func (r *chunkReader[T]) fetch(b *chunkBuffers, first uint64, most int) bool {
	r.turn.Lock()
	defer r.turn.Unlock()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	silence()
	var (
		stored  uint64
		skipped uint32
	)
	if lib.H5Dget_chunk_storage_size(r.id, &first, &stored) < 0 || stored == 0 || stored > uint64(most) {
		return false
	}
	b.data = slices.Grow(b.data[:0], int(stored))[:stored]
	return lib.H5Dread_chunk(r.id, 0, &first, &skipped, &b.data[0]) >= 0 && skipped == 0
}

// inflate reports whether data unpacks to exactly fill spare, with the right checksum.
func (b *chunkBuffers) inflate() bool {
	var err error
	if packed := bytes.NewReader(b.data); b.inflater == nil {
		b.inflater, err = zlib.NewReader(packed)
	} else {
		err = b.inflater.(zlib.Resetter).Reset(packed, nil)
	}
	if err != nil {
		return false
	}
	_, err = io.ReadFull(b.inflater, b.spare)
	beyond, end := b.inflater.Read(make([]byte, 1))
	return err == nil && beyond == 0 && end == io.EOF
}
