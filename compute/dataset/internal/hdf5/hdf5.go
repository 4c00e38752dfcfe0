// Package hdf5 reads HDF5 files through the system's libhdf5, which it loads when first needed.
// It follows no link and no storage that leads out of a file.
package hdf5

import (
	"context"
	"errors"
	"math"
	"strings"
)

// Source is a file on disk or, if Image is set, in memory.
type Source struct {
	Path  string
	Image []byte
	// Limit is the most bytes that one array may unpack to.
	Limit int64
}

// Open calls use with the file's root group. Its nodes are valid until use returns.
func (s Source) Open(ctx context.Context, use func(root *Node) error) error {
	if err := s.try(ctx); err != nil {
		return err
	}
	leave, err := enter()
	if err != nil {
		return err
	}
	defer leave()
	access := lib.H5Pcreate(*lib.H5P_CLS_FILE_ACCESS_ID_g)
	defer lib.H5Idec_ref(access)
	lib.H5Pset_fclose_degree(access, closeStrongly) // Closing the file then closes its nodes.
	if s.Image != nil {
		s.Path = "an image in memory" // It must be the name of no file.
		lib.H5Pset_fapl_core(access, 1<<20, false)
		lib.H5Pset_file_image(access, &s.Image[0], uintptr(len(s.Image)))
	}
	file := lib.H5Fopen(s.Path, 0, access)
	if file < 0 {
		return errors.New("libhdf5 cannot open it, so it is damaged, cut short, or being written; copy or save it again")
	}
	defer lib.H5Idec_ref(file)
	root := (&Node{limit: s.Limit}).open(lib.H5Oopen(file, "/", 0), "")
	if root == nil {
		return errors.New("it is damaged, and has no root group; save it again")
	}
	return use(root)
}

// Node is a group, a dataset or an attribute. A nil one stands for one that is absent, and is empty.
type Node struct {
	Path  string // It runs from the root, with no leading slash.
	Shape []int  // It is nil for a group or a single value.

	id          id
	limit       int64
	kind        int32 // It tells a group from a dataset, and is 0 for an attribute.
	class, size int   // These describe its values.
	variable    bool  // Its texts vary in length.
}

// open describes an object in n's file.
func (n *Node) open(object id, path string) *Node {
	if object < 0 {
		return nil
	}
	child := &Node{Path: path, id: object, limit: n.limit, kind: lib.H5Iget_type(object), class: -1}
	if child.kind == isDataset {
		child.describe(lib.H5Dget_space(object))
	}
	return child
}

func (n *Node) describe(space id) {
	valueType := n.valueType()
	defer lib.H5Idec_ref(valueType)
	defer lib.H5Idec_ref(space)
	n.class = int(lib.H5Tget_class(valueType))
	n.size = int(lib.H5Tget_size(valueType))
	n.variable = lib.H5Tis_variable_str(valueType) > 0
	var lengths [maxAxes]uint64
	for _, length := range lengths[:max(0, lib.H5Sget_simple_extent_dims(space, &lengths[0], nil))] {
		n.Shape = append(n.Shape, int(min(length, math.MaxInt)))
	}
}

func (n *Node) valueType() id {
	if n.kind == isDataset {
		return lib.H5Dget_type(n.id)
	}
	return lib.H5Aget_type(n.id)
}

// IsGroup reports whether n holds other nodes.
func (n *Node) IsGroup() bool { return n != nil && n.kind == isGroup }

// IsNumeric reports whether Read can read n. Truth values are 0 and 1.
func (n *Node) IsNumeric() bool {
	return n != nil && (n.class == classInteger || n.class == classFloat || n.class == classEnum)
}

// IsText reports whether Texts can read n.
func (n *Node) IsText() bool { return n != nil && n.class == classString }

// Get returns the node at a path below n.
func (n *Node) Get(path string) *Node {
	for name := range strings.SplitSeq(path, "/") {
		// Only soft and external links have a value.
		if !n.IsGroup() || lib.H5Lget_val(n.id, name, nil, 0, 0) >= 0 {
			return nil
		}
		n = n.open(lib.H5Oopen(n.id, name, 0), strings.TrimPrefix(n.Path+"/"+name, "/"))
	}
	return n
}

// Children returns the nodes in a group, in the order of their names.
func (n *Node) Children() (children []*Node) {
	name := make([]byte, 1024)
	for i := uint64(0); n.IsGroup(); i++ {
		length := lib.H5Lget_name_by_idx(n.id, ".", 0, 0, i, &name[0], uintptr(len(name)), 0)
		if length < 0 {
			break
		}
		if child := n.Get(string(name[:min(length, len(name)-1)])); child != nil {
			children = append(children, child)
		}
	}
	return children
}

// Attribute returns one of n's attributes.
func (n *Node) Attribute(name string) *Node {
	if n == nil {
		return nil
	}
	return n.describeAttribute(lib.H5Aopen(n.id, name, 0), name)
}

func (n *Node) describeAttribute(opened id, name string) *Node {
	if opened < 0 {
		return nil
	}
	attribute := &Node{Path: name, id: opened, limit: n.limit}
	attribute.describe(lib.H5Aget_space(attribute.id))
	return attribute
}
