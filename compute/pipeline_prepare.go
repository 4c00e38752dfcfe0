package compute

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/compute/internal/advice"
)

// Preparation lists the steps between the source and the distances.
type Preparation struct {
	// Rows ascend from 0. If there are any, only they are kept.
	Rows []int
	// Preset supplies the steps that are not set. Empty takes what the file calls for.
	Preset Preset
	// Normalize scales each row to the median total, and Log then takes log(1 + x).
	Normalize, Log bool
	// Variable, unless 0, keeps that many columns of most variance.
	Variable int
	// Standardize scales each feature to unit variance. Nil decides by a file's columns, and leaves built-in data alone.
	Standardize *bool
	// Periodic names the columns that are angles, in radians or degrees as their
	// range shows. A name may end in another period, as in "hour=24".
	Periodic []string
	// PCA, unless 0, replaces the columns by that many principal axes.
	PCA int
}

// Preset names a usual set of steps.
type Preset string

const (
	// NoPreset adds no step to those that are set.
	NoPreset Preset = "none"
	// Counts suits raw counts, as of genes in cells: row totals, the logarithm,
	// the 2,000 most variable columns and 50 principal axes.
	Counts Preset = "counts"
)

const (
	usualVariable = 2000
	usualAxes     = 50
	// largeDense is the size in bytes beyond which a sparse matrix is better reduced than filled in.
	largeDense = 512 << 20
)

func isLargeAndSparse(x mat.Matrix) bool {
	n, columns := x.Dims()
	_, isSparse := x.(sparse.TypeConverter)
	return isSparse && 8*n*columns > largeDense
}

func (p Preparation) validate(distances bool) error {
	switch {
	case p.Preset != "" && p.Preset != NoPreset && p.Preset != Counts:
		return advice.BadOption.Errorf("there is no preparation %q: choose %s or %s", p.Preset, Counts, NoPreset)
	case p.Variable < 0 || p.PCA < 0:
		return advice.BadOption.Errorf("the number of columns or axes to keep cannot be negative")
	case distances && (p.takesCounts() || p.Variable+p.PCA+len(p.Periodic) > 0):
		return advice.BadOption.Errorf("a matrix of distances or similarities has no features to prepare: leave out the steps")
	case len(p.Rows) > 0 && (p.Rows[0] < 0 || !slices.IsSorted(p.Rows)):
		return advice.BadOption.Errorf("the chosen rows must ascend from 0")
	}
	return nil
}

func (p Preparation) takesCounts() bool { return p.Normalize || p.Log || p.Preset == Counts }

// HasSteps reports whether any step but standardising was asked for.
func (p Preparation) HasSteps() bool { return p.usesOwnUnits() || p.PCA > 0 }

// For returns the preparation with its preset, or what the data calls for, spelt out as steps.
func (p Preparation) For(d *dataset.Dataset) Preparation {
	switch {
	case d.Distances:
	case p.Preset == Counts || p.Preset == "" && d.Counts:
		p.Normalize, p.Log = true, true
		p.Variable = cmp.Or(p.Variable, usualVariable)
		p.PCA = cmp.Or(p.PCA, usualAxes)
	case p.Preset == "" && isLargeAndSparse(d.Matrix()):
		p.PCA = cmp.Or(p.PCA, usualAxes)
	case p.Preset == "":
		for j, period := range d.Periods {
			isNamed := func(angle string) bool {
				named, err := d.Feature(AngleName(angle))
				return err == nil && named == j
			}
			if period > 0 && !slices.ContainsFunc(p.Periodic, isNamed) {
				p.Periodic = append(slices.Clip(p.Periodic), fmt.Sprintf("%s=%g", d.Features[j], period))
			}
		}
	}
	p.Preset = NoPreset
	return p
}

// usesOwnUnits reports whether a step must see the values before they are standardised.
func (p Preparation) usesOwnUnits() bool {
	return p.takesCounts() || p.Variable > 0 || len(p.Periodic) > 0
}

// input returns the matrix that the steps start from.
func (p Preparation) input(d *dataset.Dataset) mat.Matrix {
	if p.usesOwnUnits() && d.Raw != nil {
		return d.Raw
	}
	return d.Matrix()
}

// steps turns a preparation that is spelt out into the engine's steps.
func (p Preparation) steps(d *dataset.Dataset) (Steps, error) {
	s := Steps{Normalize: p.Normalize, Log: p.Log, Variable: p.Variable, Axes: p.PCA}
	s.Standardize = d.Standardized && (p.usesOwnUnits() || d.Sparse != nil)
	for _, angle := range p.Periodic {
		name, period := splitPeriod(angle)
		j, err := d.Feature(name)
		if err == nil && period == 0 {
			period, err = periodOf(mat.Col(nil, j, p.input(d)), name)
		}
		if err != nil {
			return s, err
		}
		if s.Periods == nil {
			s.Periods = make([]float64, len(d.Features))
		}
		s.Periods[j] = period
	}
	return s, nil
}

// splitPeriod parses "hour=24". The period is 0 if there is none.
func splitPeriod(angle string) (name string, period float64) {
	if at := strings.LastIndex(angle, "="); at > 0 {
		if period, err := strconv.ParseFloat(angle[at+1:], 64); err == nil && period > 0 && !math.IsInf(period, 0) {
			return angle[:at], period
		}
	}
	return angle, 0
}

// AngleName is the column that an entry of Periodic names.
func AngleName(angle string) string {
	name, _ := splitPeriod(angle)
	return name
}

// periodOf tells radians from degrees. A column of degrees that spans too little to tell never wraps around.
func periodOf(angles []float64, name string) (float64, error) {
	const rounding = 1.01
	angles = slices.DeleteFunc(angles, math.IsNaN)
	for _, period := range []float64{2 * math.Pi, 360} {
		if len(angles) == 0 || slices.Max(angles)-slices.Min(angles) <= rounding*period {
			return period, nil
		}
	}
	return 0, advice.BadData.Errorf("the column %q spans more than 360, so its period is unknown", name).
		Try(advice.Remedy{Label: "Give the period after its name", Param: "periodic", Text: name + "=360"})
}

// Steps returns the steps that took effect on the sample's data.
func (s *Sample) Steps() Preparation {
	p, done := s.Preparation.For(s.Data), s.Engine.steps
	if p.Variable, p.PCA = 0, 0; done != nil {
		p.Variable, p.PCA = done.Variable, done.Axes
	}
	return p
}

// WritePrepared writes the data at the sample's level, with the features that the steps made.
func (s *Sample) WritePrepared(w io.Writer) error {
	return s.excerpt(s.Data.WithFeatures(s.Engine.prepared, s.Engine.features)).WriteCSV(w)
}

func plural(n int, one, several string) string {
	if n == 1 {
		return one
	}
	return several
}

// Notes says in sentences what reading and preparing the data decided.
func (s *Sample) Notes() []dataset.Note {
	p, done := s.Steps(), []string{}
	add := func(took bool, format string, args ...any) {
		if took {
			done = append(done, fmt.Sprintf(format, args...))
		}
	}
	var angles []string
	for _, angle := range p.Periodic {
		angles = append(angles, AngleName(angle))
	}
	add(p.Normalize, "scaled each row to the median total")
	add(p.Log, "took log(1 + x)")
	add(p.Variable > 0, "kept the %d most variable %s", p.Variable, plural(p.Variable, "column", "columns"))
	add(len(p.Periodic) > 0, "treated %s as %s", strings.Join(angles, ", "), plural(len(angles), "an angle", "angles"))
	add(p.PCA > 0, "kept %d principal %s", p.PCA, plural(p.PCA, "axis", "axes"))
	notes := slices.Concat(s.Data.Notes, s.Engine.notes)
	if len(done) == 0 {
		return notes
	}
	note := advice.Notef("Prepared the features: %s.", strings.Join(done, ", "))
	if s.Preparation.Preset == "" && s.Data.Counts {
		note.Text = "Took the values for raw counts, since all are whole and none is negative. " + note.Text
	}
	if asked := s.Preparation; asked.Preset == "" && !asked.HasSteps() {
		note = note.Or(advice.Remedy{Label: "Use the values as they are", Param: "prepare", Text: string(NoPreset)})
	}
	notes = append(notes, note)
	if fitted := s.Engine.steps; fitted != nil && fitted.Empty > 0 {
		notes = append(notes, advice.Notef("Took %s as missing, since a total of zero cannot be scaled.", advice.Count(fitted.Empty, "row")))
	}
	return notes
}
