package hdf5

import (
	"runtime"
	"sync"
	"unsafe"
)

// id is libhdf5's hid_t. A negative one is a failure, and 0 asks for a default.
type id = int64

// library is the part of libhdf5 that we call. Its signatures have not changed since release 1.10.
type library struct {
	H5open                    func() int32
	H5Eset_auto2              func(stack id, report, data uintptr) int32
	H5free_memory             func(memory *byte) int32
	H5Iget_type               func(id) int32
	H5Idec_ref                func(id) int32
	H5Pcreate                 func(class id) id
	H5Pset_fclose_degree      func(list id, degree int32) int32
	H5Pset_fapl_core          func(list id, increment uintptr, backed bool) int32
	H5Pset_file_image         func(list id, image *byte, size uintptr) int32
	H5Pget_external_count     func(list id) int32
	H5Pget_layout             func(list id) int32
	H5Pget_chunk              func(list id, axes int32, lengths *uint64) int32
	H5Pall_filters_avail      func(list id) int32
	H5Pget_nfilters           func(list id) int32
	H5Pget_filter2            func(list id, n uint32, flags *uint32, count *uintptr, values *uint32, nameSize uintptr, name *byte, config *uint32) int32
	H5Fopen                   func(name string, flags uint32, list id) id
	H5Oopen                   func(parent id, name string, list id) id
	H5Lget_val                func(parent id, name string, value *byte, size uintptr, list id) int32
	H5Lget_name_by_idx        func(parent id, group string, index, order int32, n uint64, name *byte, size uintptr, list id) int
	H5Rdereference2           func(object, list id, kind int32, reference *uint64) id
	H5Aopen                   func(object id, name string, list id) id
	H5Aopen_by_idx            func(parent id, object string, index, order int32, n uint64, list, linkList id) id
	H5Aget_space              func(id) id
	H5Aget_type               func(id) id
	H5Aread                   func(attribute, as id, to unsafe.Pointer) int32
	H5Dget_space              func(id) id
	H5Dget_type               func(id) id
	H5Dget_create_plist       func(id) id
	H5Dread                   func(dataset, as, toSpace, fromSpace, list id, to unsafe.Pointer) int32
	H5Screate_simple          func(axes int32, lengths, limits *uint64) id
	H5Sget_simple_extent_dims func(space id, lengths, limits *uint64) int32
	H5Sselect_hyperslab       func(space id, operation int32, start, stride, count, block *uint64) int32
	H5Tequal                  func(a, b id) int32
	H5Tget_class              func(id) int32
	H5Tget_size               func(id) uintptr
	H5Tis_variable_str        func(id) int32

	// These came with release 1.10.3, and release 2 has another form of the last.
	H5Dget_chunk_storage_size func(dataset id, first, size *uint64) int32                            `hdf5:"optional"`
	H5Dread_chunk             func(dataset, list id, first *uint64, skipped *uint32, to *byte) int32 `hdf5:"optional"`

	H5T_NATIVE_FLOAT_g, H5T_NATIVE_INT32_g, H5T_NATIVE_UINT32_g                          *id
	H5T_NATIVE_DOUBLE_g, H5T_NATIVE_INT64_g, H5T_STD_REF_OBJ_g, H5P_CLS_FILE_ACCESS_ID_g *id
}

// These are values of libhdf5's enumerations.
const (
	isGroup, isDataset                    = 2, 5
	classInteger, classFloat, classString = 0, 1, 3
	classReference, classEnum             = 7, 8
	layoutChunked, layoutVirtual          = 2, 3
	filterDeflate, filterShuffle          = 1, 2
	closeStrongly                         = 3
	maxAxes                               = 32
)

var (
	lib library
	// inUse is held while a file is open, since libhdf5 may have been built without locks.
	inUse sync.Mutex
	load  = sync.OnceValue(lib.bind)
)

// enter makes the library ours until leave is called. It keeps to one thread, since each has its own error handler.
func enter() (leave func(), err error) {
	if err := load(); err != nil {
		return nil, err
	}
	inUse.Lock()
	runtime.LockOSThread()
	silence()
	return func() {
		runtime.UnlockOSThread()
		inUse.Unlock()
	}, nil
}

// silence keeps the library from printing each failure on this thread, such as a look-up that finds nothing.
func silence() { lib.H5Eset_auto2(0, 0, 0) }
