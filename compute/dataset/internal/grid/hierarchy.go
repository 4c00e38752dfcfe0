package grid

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/unroll-app/unroll/compute/dataset/internal/hdf5"
)

// readHDF5 reads the formats that are kept in HDF5, and else any matrix in such a file.
func readHDF5(ctx context.Context, in input, o Options) (g *Grid, err error) {
	source := hdf5.Source{Path: in.path, Limit: max(maxStream, in.size)}
	if in.path == "" {
		if source.Image, err = in.readAll(ctx, nil); err != nil {
			return nil, err
		}
	}
	err = source.Open(ctx, func(root *hdf5.Node) error {
		switch matrices := tenXGroups(ctx, root); {
		case matlabVersion(in.head) == 2:
			g, err = readMatlabVariables(walk(ctx, root, matlabVariable), o)
		case root.Attribute("encoding-type").Text() == "anndata" || root.Get("obs") != nil && root.Get("var") != nil:
			g, err = readAnnData(ctx, root, o)
		case matrices != nil:
			g, err = loadChosen(matrices, o)
		case root.Get("col_attrs") != nil:
			g, err = readLoom(ctx, root, o)
		default:
			g, err = readVariables(walk(ctx, root, nodeVariable), o)
		}
		return err
	})
	return g, err
}

// walk lists the variables below a group.
func walk(ctx context.Context, root *hdf5.Node, describe func(context.Context, *hdf5.Node) variable) (variables []variable) {
	nodes := root.Children()
	for i := 0; i < min(len(nodes), hdf5.MostNodes) && ctx.Err() == nil; i++ {
		if v := describe(ctx, nodes[i]); v.load != nil || v.texts != nil || !nodes[i].IsGroup() && v.shape != nil {
			variables = append(variables, v)
		} else if len(nodes) < hdf5.MostNodes && !strings.HasPrefix(nodes[i].Path, "#") { // MATLAB keeps its own things under #.
			nodes = append(nodes, nodes[i].Children()...)
		}
	}
	return variables
}

// nodeVariable describes a dataset, or a group that holds a sparse matrix or a data frame as AnnData's do.
func nodeVariable(ctx context.Context, n *hdf5.Node) variable {
	if n == nil {
		return variable{}
	}
	v := variable{name: n.Path, shape: n.Shape}
	switch {
	case n.IsGroup() && n.Attribute("encoding-type").Text() == "dataframe":
		return frameVariable(ctx, n)
	case n.IsGroup():
		format := cmp.Or(n.Attribute("encoding-type").Text(), n.Attribute("h5sparse_format").Text()+"_matrix")
		v.shape, _ = hdf5.Numbers[int](ctx, cmp.Or(n.Attribute("shape"), n.Attribute("h5sparse_shape"))) // Other groups have none.
		if (format == "csr_matrix" || format == "csc_matrix") && len(v.shape) == 2 {
			v.load = func(transpose bool) (*Grid, error) {
				return sparseGroup(ctx, n, "indptr", "indices", v.shape, format == "csc_matrix", transpose)
			}
		}
	case n.Shape == nil:
	case n.IsText():
		v.texts = func() ([]string, error) { return n.Texts(ctx) }
	case n.IsNumeric():
		v.load = denseLoader(ctx, n, array{shape: n.Shape})
	}
	return v
}

func denseLoader(ctx context.Context, n *hdf5.Node, a array) func(bool) (*Grid, error) {
	return func(transpose bool) (*Grid, error) {
		return a.arrange(ctx, transpose, func(dst []float64) error { return hdf5.Read(ctx, n, dst) })
	}
}

// sparseGroup reads a matrix of some shape from the group's data and two named datasets.
func sparseGroup(ctx context.Context, group *hdf5.Node, starts, indices string, shape []int, byColumn, transpose bool) (g *Grid, err error) {
	c := compressed{rows: shape[0], columns: shape[1]}
	if byColumn {
		c.rows, c.columns = c.columns, c.rows
	}
	if c.starts, err = hdf5.Numbers[int](ctx, group.Get(starts)); err != nil {
		return nil, err
	}
	if c.indices, err = hdf5.Numbers[int](ctx, group.Get(indices)); err != nil {
		return nil, err
	}
	if c.values, err = hdf5.Numbers[float64](ctx, group.Get("data")); err != nil {
		return nil, err
	}
	return c.grid(ctx, byColumn != transpose)
}

// matlabVariable describes a node of a MATLAB 7.3 file, which lists the axes in reverse.
func matlabVariable(ctx context.Context, n *hdf5.Node) variable {
	v := variable{name: strings.ReplaceAll(n.Path, "/", "."), shape: slices.Clone(n.Shape)}
	slices.Reverse(v.shape)
	rows, _ := hdf5.Numbers[int](ctx, n.Attribute("MATLAB_sparse")) // A dense variable has none.
	switch class, starts := n.Attribute("MATLAB_class").Text(), n.Get("jc"); {
	case len(rows) == 1 && starts != nil && len(starts.Shape) == 1:
		v.shape = []int{rows[0], starts.Shape[0] - 1}
		v.load = func(transpose bool) (*Grid, error) { return sparseGroup(ctx, n, "jc", "ir", v.shape, true, transpose) }
	case n.Attribute("MATLAB_empty") != nil:
		v.shape = nil
	case n.Shape == nil || n.Attribute("MATLAB_object_decode") != nil:
	case class == "char":
		v.shape = v.shape[:1]
		v.texts = func() ([]string, error) { return matlabText(ctx, n, v.shape[0]) }
	case class == "cell":
		v.texts = func() ([]string, error) { return matlabCells(ctx, n) }
	case n.IsNumeric():
		v.load = denseLoader(ctx, n, array{shape: v.shape, fortran: true, stacked: true})
	}
	return v
}

func matlabText(ctx context.Context, n *hdf5.Node, rows int) ([]string, error) {
	units, err := hdf5.Numbers[float64](ctx, n)
	if err != nil {
		return nil, err
	}
	return matlabRows(units, rows)
}

// matlabCells returns the text in each cell of a cell array. Cells that hold anything else are empty.
func matlabCells(ctx context.Context, n *hdf5.Node) ([]string, error) {
	cells, err := n.Referents(ctx)
	if err != nil || cells == nil {
		return nil, cmp.Or(err, errMatlab)
	}
	texts := make([]string, len(cells))
	for i, cell := range cells {
		if cell.Attribute("MATLAB_class").Text() == "char" && cell.Attribute("MATLAB_empty") == nil {
			rows, err := matlabText(ctx, cell, 1)
			if err != nil {
				return nil, err
			}
			texts[i] = rows[0]
		}
	}
	return texts, nil
}

// tenXGroups lists the matrices in a file of Cell Ranger's: one since its version 3, and before that one for each genome.
func tenXGroups(ctx context.Context, root *hdf5.Node) (matrices []variable) {
	for _, group := range root.Children() {
		shape, _ := hdf5.Numbers[int](ctx, group.Get("shape")) // Other groups have none.
		if len(shape) != 2 || group.Get("barcodes") == nil {
			continue
		}
		matrices = append(matrices, variable{name: group.Path, shape: shape, load: func(transpose bool) (*Grid, error) {
			g, err := sparseGroup(ctx, group, "indptr", "indices", shape, true, !transpose)
			barcodes, errBarcodes := group.Get("barcodes").Texts(ctx)
			genes, errGenes := cmp.Or(group.Get("features/name"), group.Get("gene_names")).Texts(ctx)
			kinds, _ := group.Get("features/feature_type").Texts(ctx) // Version 2 has only genes.
			if err := cmp.Or(err, errBarcodes, errGenes); err != nil {
				return nil, err
			}
			return g, g.nameCells(ctx, barcodes, genes, kinds, transpose)
		}})
	}
	return matrices
}

// readLoom reads a Loom file, which has a gene in each row, and attributes for its rows and its columns.
func readLoom(ctx context.Context, root *hdf5.Node, o Options) (*Grid, error) {
	cells, genes := root.Get("col_attrs"), root.Get("row_attrs")
	if o.Transpose {
		cells, genes = genes, cells
	}
	o.Transpose, o.LikelyArray = !o.Transpose, cmp.Or(o.LikelyArray, "matrix")
	matrices := append([]variable{nodeVariable(ctx, root.Get("matrix"))}, walk(ctx, root.Get("layers"), nodeVariable)...)
	g, err := loadChosen(matrices, o)
	if err != nil {
		return nil, err
	}
	g.Counts = g.holdsCounts(ctx)
	if names, _ := cmp.Or(genes.Get("Gene"), genes.Get("var_names"), genes.Get("CellID")).Texts(ctx); len(names) == g.Columns {
		g.Names = names
	}
	for _, attribute := range cells.Children() {
		if err := g.labelWithNode(ctx, cells, path.Base(attribute.Path)); err != nil {
			return nil, err
		}
	}
	g.suggestClass()
	return g, nil
}
