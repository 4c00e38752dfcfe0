package grid

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/dataset/internal/hdf5"
	"github.com/unroll-app/unroll/compute/internal/advice"
)

// readAnnData reads an .h5ad file, as anndata's "On-disk format" describes it. The table obs labels the cells, and var the genes.
func readAnnData(ctx context.Context, root *hdf5.Node, o Options) (*Grid, error) {
	var matrices []variable
	for _, n := range append([]*hdf5.Node{root.Get("X"), root.Get("raw/X")}, root.Get("layers").Children()...) {
		matrices = append(matrices, nodeVariable(ctx, n))
	}
	for _, n := range append(root.Get("obsm").Children(), root.Get("obsp").Children()...) {
		v := nodeVariable(ctx, n)
		v.isAnnotation = true
		matrices = append(matrices, v)
	}
	if !slices.ContainsFunc(matrices, func(v variable) bool { return v.name != "" }) {
		return nil, errors.New("it is an AnnData file with no X and no other matrix, so its writing may have failed; save it again")
	}
	g, err := loadChosen(matrices, o)
	if err != nil {
		return nil, err
	}
	if root.Get("X") == nil && o.Array == "" && len(g.Arrays) == 1 {
		g.Notes = append(g.Notes, advice.Notef("Took the data from %s, since there is no X.", g.Array))
	}
	rows, columns := root.Get("obs"), root.Get("var")
	switch path.Dir(g.Array) {
	case "raw":
		columns = root.Get("raw/var")
	case "obsm", "obsp":
		columns = nil
	}
	g.Counts = columns != nil && g.holdsCounts(ctx)
	if o.Transpose {
		rows, columns = columns, rows
	} else if err := g.addEmbeddings(matrices); err != nil {
		return nil, err
	}
	if rows != nil && !rows.IsGroup() {
		g.Notes = append(g.Notes, advice.Note{Text: "Left out the names and annotations, which are stored as before anndata 0.7. Saving the file again brings them along."})
	}
	names, err := frameColumn(ctx, columns, columns.Attribute("_index").Text())
	if err != nil {
		return nil, err
	} else if len(names.Text) == g.Columns {
		g.Names = names.Text
	}
	order, _ := rows.Attribute("column-order").Texts(ctx) // An empty list is stored as numbers.
	for _, name := range append([]string{rows.Attribute("_index").Text()}, order...) {
		if err := g.labelWithNode(ctx, rows, name); err != nil {
			return nil, err
		}
	}
	g.suggestClass()
	return g, nil
}

// addEmbeddings keeps the matrices of obsm that are pictures of the cells. Of a longer list of axes it keeps the first two.
func (g *Grid) addEmbeddings(matrices []variable) error {
	for _, v := range matrices {
		name, isStored := strings.CutPrefix(v.name, "obsm/")
		if !isStored || v.load == nil || len(v.shape) != 2 || v.shape[0] != g.Rows || v.shape[1] < 2 || v.shape[1] > 3 && !strings.HasPrefix(name, "X_") {
			continue
		}
		stored, err := v.load(false)
		if err != nil {
			return err
		}
		first, dims := 0, stored.Columns
		if dims > 3 {
			dims = 2
			if name == "X_diffmap" {
				first = 1 // scanpy stores the stationary state before the coordinates.
			}
		}
		coords := mat.NewDense(g.Rows, dims, nil)
		coords.Apply(func(i, j int, _ float64) float64 { return stored.At(i, first+j) }, coords)
		g.Embeddings = append(g.Embeddings, Embedding{name, coords})
	}
	return nil
}

// frameVariable describes a data frame as the matrix of its numeric columns.
func frameVariable(ctx context.Context, frame *hdf5.Node) variable {
	v := variable{name: frame.Path}
	order, _ := frame.Attribute("column-order").Texts(ctx) // An empty list is stored as numbers.
	var names []string
	for _, name := range order {
		if values := cmp.Or(frame.Get(name+"/values"), frame.Get(name)); values.IsNumeric() && len(values.Shape) == 1 {
			names = append(names, name)
			v.shape = []int{values.Shape[0], len(names)}
		}
	}
	if names == nil {
		return v
	}
	fill := func(dst []float64) error {
		for j, name := range names {
			c, err := maskedColumn(ctx, frame.Get(name))
			if err != nil || len(c.Numbers) != v.shape[0] {
				return cmp.Or(err, damaged(errors.New("the columns of a data frame differ in length")))
			}
			copy(dst[j*v.shape[0]:], c.Numbers)
		}
		return nil
	}
	v.load = func(transpose bool) (*Grid, error) {
		g, err := array{shape: v.shape, fortran: true}.arrange(ctx, transpose, fill)
		if err == nil && !transpose {
			g.Names = names
		}
		return g, err
	}
	return v
}

// labelWithNode adds a column of a data frame as a label, if it has one value for each row.
func (g *Grid) labelWithNode(ctx context.Context, frame *hdf5.Node, name string) error {
	c, err := frameColumn(ctx, frame, name)
	if c.Name == "_index" {
		c.Name = "name"
	}
	if max(len(c.Text), len(c.Numbers)) == g.Rows {
		g.Labels = append(g.Labels, c)
	}
	return err
}

// frameColumn reads a column of a data frame: a plain one, categories and their codes, or values and a mask of the missing ones.
func frameColumn(ctx context.Context, frame *hdf5.Node, name string) (Column, error) {
	n := frame.Get(name)
	categories, codes := n.Get("categories"), n.Get("codes")
	if categories == nil {
		categories, codes = frame.Get("__categories/"+name), n // This is how anndata 0.7 stored them.
	}
	if categories == nil {
		c, err := maskedColumn(ctx, n)
		c.Name = name
		return c, err
	}
	kinds, err := maskedColumn(ctx, categories)
	for _, v := range kinds.Numbers {
		kinds.Text = append(kinds.Text, strconv.FormatFloat(v, 'g', -1, 64))
	}
	indices, errCodes := hdf5.Numbers[int](ctx, codes)
	c := Column{Name: name, Text: make([]string, len(indices))}
	for i, code := range indices {
		if code >= 0 && code < len(kinds.Text) {
			c.Text[i] = kinds.Text[code]
		}
	}
	return c, cmp.Or(err, errCodes)
}

func maskedColumn(ctx context.Context, n *hdf5.Node) (c Column, err error) {
	switch values := cmp.Or(n.Get("values"), n); {
	case values.IsText():
		c.Text, err = values.Texts(ctx)
	case values.IsNumeric():
		c.Numbers, err = hdf5.Numbers[float64](ctx, values)
	}
	mask, _ := hdf5.Numbers[int](ctx, n.Get("mask")) // A plain column has none.
	for i, isMissing := range mask {
		if isMissing != 0 && i < len(c.Text) {
			c.Text[i] = ""
		} else if isMissing != 0 && i < len(c.Numbers) {
			c.Numbers[i] = nan
		}
	}
	return c, err
}
