package grid

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// tenX is the three files in which 10x Genomics' Cell Ranger writes counts, with a gene in each row.
type tenX struct{ matrix, genes, barcodes string }

// findTenX returns the files that go with a matrix. Archives such as GEO put one prefix before all three names.
func findTenX(folder fs.FS, matrix string) (files tenX, found bool) {
	prefix, isMatrix := strings.CutSuffix(strings.TrimSuffix(matrix, ".gz"), "matrix.mtx")
	if !isMatrix {
		return tenX{}, false
	}
	first := func(names ...string) string {
		for _, name := range names {
			if _, err := fs.Stat(folder, prefix+name); err == nil {
				return prefix + name
			}
		}
		return ""
	}
	files = tenX{matrix, first("features.tsv.gz", "features.tsv", "genes.tsv.gz", "genes.tsv"), first("barcodes.tsv.gz", "barcodes.tsv")}
	return files, files.genes != "" && files.barcodes != ""
}

// readTenXAmong reads the 10x matrix among a folder's files, and names the others. It returns nil if there is none.
func readTenXAmong(ctx context.Context, folder fs.FS, names []string, o Options) (*Grid, error) {
	var matrices []variable
	skipped := slices.Clone(names)
	for _, name := range names {
		if files, found := findTenX(folder, name); found {
			matrices = append(matrices, variable{name: name, load: func(bool) (*Grid, error) { return files.read(ctx, folder, o) }})
			skipped = slices.DeleteFunc(skipped, func(name string) bool { return name == files.matrix || name == files.genes || name == files.barcodes })
		}
	}
	if matrices == nil {
		return nil, nil
	}
	g, err := loadChosen(matrices, o)
	if err == nil && len(skipped) > 0 {
		g.Notes = append(g.Notes, advice.Notef("Skipped %s beside the 10x matrix: %s.", advice.Count(len(skipped), "file"), List(skipped, 10)))
	}
	return g, err
}

func (files tenX) read(ctx context.Context, folder fs.FS, o Options) (*Grid, error) {
	genes, err := readTabbed(ctx, folder, files.genes)
	if err != nil {
		return nil, err
	}
	barcodes, err := readTabbed(ctx, folder, files.barcodes)
	if err != nil {
		return nil, err
	}
	g, err := readMember(ctx, folder, files.matrix, Options{Transpose: !o.Transpose})
	if err != nil {
		return nil, err
	}
	names := genes[1]
	if slices.Contains(names, "") {
		names = genes[0]
	}
	return g, g.nameCells(ctx, barcodes[0], names, genes[2], o.Transpose)
}

// readTabbed returns the first three columns of a file with no header, whose cells may hold any text.
func readTabbed(ctx context.Context, folder fs.FS, name string) (columns [3][]string, err error) {
	data, err := readAllOfMember(ctx, folder, name)
	if err != nil {
		return columns, fmt.Errorf("%s: %w", path.Base(name), err)
	}
	for line := range strings.Lines(decode(data)) {
		if line = strings.TrimSpace(line); line != "" {
			for j, cell := range padded(strings.Split(line, "\t"), len(columns)) {
				columns[j] = append(columns[j], cell)
			}
		}
	}
	return columns, nil
}

// nameCells names the rows and columns of a matrix of counts. Of several kinds of feature it keeps the genes.
func (g *Grid) nameCells(ctx context.Context, barcodes, genes, kinds []string, transposed bool) (err error) {
	rows, columns := Column{Name: "barcode", Text: barcodes}, Column{Name: "gene", Text: genes}
	if transposed {
		rows, columns = columns, rows
	}
	if len(rows.Text) != g.Rows || len(columns.Text) != g.Columns {
		return fmt.Errorf("it names %d cells and %d genes, which do not fit its matrix of %d × %d; take all its parts from one run",
			len(barcodes), len(genes), g.Rows, g.Columns)
	}
	g.Labels, g.Names, g.Counts = []Column{rows}, columns.Text, g.holdsCounts(ctx)
	expressed := pick.Where(len(kinds), func(j int) bool { return kinds[j] == "Gene Expression" })
	if others := g.Columns - len(expressed); !transposed && g.Sparse != nil && len(kinds) == g.Columns && expressed != nil && others > 0 {
		g.Notes = append(g.Notes, advice.Notef("Left out %s of other kinds than gene expression.", advice.Count(others, "feature")))
		g.Names, g.Columns = pick.Values(genes, expressed), len(expressed)
		g.Sparse, err = SomeColumns(ctx, g.Sparse, expressed)
	}
	return err
}
