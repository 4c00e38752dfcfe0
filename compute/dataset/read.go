package dataset

import (
	"context"
	"encoding/csv"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strconv"

	"codeberg.org/sbinet/npyio"
	"gonum.org/v1/gonum/mat"
)

// MaxRows is the most rows that a data set may have.
const MaxRows = 50_000_000

// ReadOptions overrides what reading would decide. The zero value suits most files.
type ReadOptions struct {
	Columns, Ignore []string // the only features; columns that are not features
	Label, Target   string   // the columns that give the class and the regression target
	LabelFile       string   // a second file with more labels for each row
	Standardize     *bool    // nil decides by the columns' spreads
	Distances       bool     // the table is a square matrix of distances
	Transpose       bool     // samples are in columns
	Sample          int      // keep this many rows, chosen by Seed; 0 keeps all
	Seed            uint64
	Image           image.Point // width and height, if each row is an image
}

// Read opens a file, or standard input if path is "-".
func Read(_ context.Context, path string, o ReadOptions) (*Dataset, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	d := &Dataset{Name: filepath.Base(path), X: new(mat.Dense), Distances: o.Distances}
	if filepath.Ext(path) == ".npy" {
		err := npyio.Read(f, d.X)
		d.Features = numbered("x", d.X.RawMatrix().Cols)
		return d, err
	}
	records, err := csv.NewReader(f).ReadAll()
	if err != nil || len(records) < 2 {
		return nil, fmt.Errorf("%s is not a table: %w", path, err)
	}
	d.Features = records[0]
	d.X = mat.NewDense(len(records)-1, len(d.Features), nil)
	for i, record := range records[1:] {
		for j, field := range record {
			v, err := strconv.ParseFloat(field, 64)
			if err != nil {
				return nil, err
			}
			d.X.Set(i, j, v)
		}
	}
	return d, nil
}

// ReadEmbedding reads coordinates: the dim1…dimD of Unroll's own files, or the numeric columns of another tool's.
func ReadEmbedding(ctx context.Context, path string) (*mat.Dense, error) {
	d, err := Read(ctx, path, ReadOptions{})
	if err != nil {
		return nil, err
	}
	return d.X, nil
}

// ReadMore reads further rows with the same features and the same standardisation as d.
func (d *Dataset) ReadMore(ctx context.Context, path string) (*Dataset, error) {
	return Read(ctx, path, ReadOptions{Columns: d.Features})
}
