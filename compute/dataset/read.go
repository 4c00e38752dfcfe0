package dataset

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/unroll-app/unroll/compute/dataset/internal/grid"
	"github.com/unroll-app/unroll/compute/dataset/internal/hdf5"
	"github.com/unroll-app/unroll/compute/internal/advice"
)

// MaxRows is the most rows that a data set may have.
const MaxRows = grid.MaxRows

// GuardAgainstCorruptFiles has each HDF5 file tried first in a copy of the running program, so that one
// which crashes libhdf5 is merely an error. It must be the first call in main: in that copy, it never returns.
func GuardAgainstCorruptFiles() { hdf5.UseTrials() }

// ReadOptions overrides what reading would decide. The zero value suits most
// files. A column is given by its name, or else by its number from 1.
// Columns and Ignore also take ranges of numbers, such as 3-40.
type ReadOptions struct {
	Columns, Ignore []string // They name the only features, and the columns that are not features.
	Label, Target   string   // These columns give the class and the regression target.
	LabelFile       string   // It names a second file with more labels for each row.
	PairByName      *bool    `json:",omitempty"` // It says whether names pair that file's rows with the data's. Nil does if both have them.
	Standardize     *bool    // Nil decides by the columns' names and spreads.
	Header          *bool    // It says whether the first row holds names. Nil decides by its content.
	HeaderColumn    *bool    `json:",omitempty"` // With Transpose, it says whether the first column holds names. Nil follows Header.
	Decimal         string   `json:",omitempty"` // It is "." or ",", the decimal mark of numbers such as 1.234. Empty decides by the others.
	Sheet           string   // It names one of a workbook's. Empty takes the first with data.
	Array           string   `json:",omitempty"` // It names one in a file that holds several. Empty takes X, or else the largest.
	Distances       bool     // The table is a square matrix of distances.
	Affinities      bool     // The table is a square matrix of similarities.
	Transpose       bool     // The samples are in columns.
	Sample          int      // So many rows are kept, chosen by Seed. Zero keeps all.
	Seed            uint64
	Image           image.Point // If it is set, each row is an image of that size.

	// Version1 is set by FromVersion1 for a file whose cells are no longer read as they were then.
	Version1 bool `json:",omitempty"`

	// KeepSparse leaves the standardising of a sparse matrix, which would fill it in, to the caller.
	// The result is only marked as Standardized.
	KeepSparse bool `json:"-"`

	// Content, if not nil, is read in place of the file.
	Content io.Reader `json:"-"`
}

// IsSquare reports whether the table relates each row to every other, by distances or by similarities.
func (o ReadOptions) IsSquare() bool { return o.Distances || o.Affinities }

// Read opens a file, a folder, or standard input if path is "-". A sparse file sets Sparse and not X.
// The result's Notes say which columns it used.
func Read(ctx context.Context, path string, o ReadOptions) (*Dataset, error) {
	t, err := ReadTable(ctx, path, o)
	if err != nil {
		return nil, err
	}
	return t.Dataset(ctx, o)
}

// ReadEmbedding reads coordinates: the dim1…dimD of Unroll's own files, or the
// features of another tool's. They are the result's X, where a row that was not placed is NaN.
// Pair puts them in the order of the data.
func ReadEmbedding(ctx context.Context, path string) (*Dataset, error) {
	t, err := readTable(ctx, path, grid.Options{KeepEmpty: true})
	if err != nil {
		return nil, err
	}
	o := ReadOptions{Standardize: new(false)}
	for _, name := range numbered("dim", len(t.Names)) {
		if !slices.Contains(t.Names, name) {
			break
		}
		o.Columns = append(o.Columns, name)
	}
	if slices.Contains(t.Names, "dim0") {
		o.Columns = append(o.Columns, "dim0") // Another tool may count from 0.
	}
	d, err := t.Dataset(ctx, o)
	if err != nil {
		return nil, err
	}
	return d.Dense()
}

// ReadMore reads further rows in the same terms as d: the same features, in the
// same order, under d's standardisation. For a distance matrix, each row holds
// the distances to d's rows.
func (d *Dataset) ReadMore(ctx context.Context, path string) (*Dataset, error) {
	choices := d.origin.choices
	t, err := readTable(ctx, path, grid.Options{Transpose: d.origin.transposed, Image: d.Image, LikelyArray: choices.Array, Version1: choices.Version1})
	if err != nil {
		return nil, err
	}
	roles, err := t.assign(ReadOptions{Distances: d.Distances})
	if err != nil {
		return nil, t.failure(err)
	}
	features, err := d.featuresIn(t, roles)
	if err != nil {
		return nil, t.failure(err)
	}
	extra := d.extraIn(t, roles, features)
	roles.setFeatures(features)
	roles.leftOut = extra
	more, err := t.build(ctx, roles, features)
	if err == nil && d.Sparse == nil {
		more, err = more.Dense()
	}
	if err != nil {
		return nil, t.failure(err)
	}
	more.Features, more.Image, more.Distances, more.Notes = d.Features, d.Image, d.Distances, t.grid.Notes
	if len(extra) > 0 {
		more.Notes = append(more.Notes, advice.Notef("Left out %s that %s lacks: %s.", advice.Count(len(extra), "feature"), d.Name, grid.List(some(t.Names, extra), 6)))
	}
	if d.Standardized && d.Sparse == nil {
		more.standardize(d.origin.scales)
	}
	return more, nil
}

// origin is what ReadMore needs to know about the first file.
type origin struct {
	named, transposed bool
	measurements      bool  // Its columns are named in a table, and so may each have their own unit.
	width             int   // Its table has this many columns.
	columns           []int // These columns of that table are the features.
	scales            []scale
	choices           ReadOptions
}

// featuresIn finds d's features in another table: by name if both have a header, and otherwise by position.
func (d *Dataset) featuresIn(t *Table, guess *assignment) ([]int, error) {
	byName := t.named() && (d.origin.named || d.origin.width == 0)
	if byName {
		columns, missing := t.findNamed(d.Features)
		if missing == nil {
			return columns, nil
		} else if d.origin.named {
			return nil, advice.BadData.Errorf("it lacks %d of the %s of %s: %s", len(missing), advice.Count(len(d.Features), "feature"), d.Name, grid.List(missing, 12)).
				Try(advice.Remedy{Label: "Give both files the same features"}, advice.Choose("Leave those out of the first", "ignore"))
		}
	}
	if columns := guess.features(); len(columns) == len(d.Features) && (t.named() || len(t.columns) != d.origin.width) {
		return columns, nil
	}
	if len(t.columns) == d.origin.width {
		return d.origin.columns, nil
	}
	return nil, fmt.Errorf("it has %s, but %s has %d; give both files the same columns",
		advice.Count(len(guess.features()), "feature"), d.Name, len(d.Features))
}

// extraIn lists the features of another array that d does not have, even as labels. A table has none, since its other columns may be annotations.
func (d *Dataset) extraIn(t *Table, guess *assignment, shared []int) []int {
	if t.grid.Tallies != nil {
		return nil
	}
	known := map[string]bool{}
	for _, j := range shared {
		known[t.Names[j]] = true
	}
	for _, c := range d.Labels {
		known[c.Name] = true
	}
	return slices.DeleteFunc(guess.features(), func(j int) bool { return known[t.Names[j]] })
}

// displayName is how messages and titles call a path.
func displayName(path string) string {
	if path == "-" {
		return "standard input"
	}
	return filepath.Base(path)
}

// readFailure words an error in terms of the file. One that has no kind yet is bad data.
func readFailure(path string, err error) error {
	if path == "-" {
		path = displayName(path)
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok && e.Path == path {
		if err = e.Err; errors.Is(err, fs.ErrNotExist) {
			return advice.BadData.Errorf("cannot read %s: %w; check the name and the folder", path, err)
		}
	}
	if _, typed := errors.AsType[*advice.Error](err); typed || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("cannot read %s: %w", path, err)
	}
	return advice.BadData.Errorf("cannot read %s: %w", path, err)
}
