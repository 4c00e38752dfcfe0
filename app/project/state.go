package project

import (
	"maps"
	"slices"
	"strings"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/render/camera"
)

// State is all that is needed to bring a window back.
type State struct {
	Setup     Setup
	Look      Look
	Selection []int
}

// Setup says what is computed: one pipeline for each method, all on the same data.
type Setup struct {
	// Pipeline is what the views share. Its Options are zero.
	compute.Pipeline
	// Methods completes the pipeline for each view of the grid. No method comes twice.
	Methods []compute.Options
	// Embeddings names files of other tools' coordinates, each shown as one more view.
	Embeddings []string
	// Stored names embeddings that the data's own file holds, each shown as one more view.
	Stored []string
	// Placed, if set, names a second file whose rows are put in the fitted embeddings.
	Placed string
	// Timed runs the methods one at a time with nothing shared, so that their times can be compared.
	Timed bool
}

// Look says how the results are shown. Its JSON names belong to the file format.
type Look struct {
	// Color is the ID of what the points are coloured by. Empty takes the default.
	Color string `json:"color,omitempty"`
	// Points draws rows as points even if they are images.
	Points bool `json:"points,omitempty"`
	// NoInput leaves the input out of the grid.
	NoInput bool `json:"no_input,omitempty"`
	// Table shows the table of scores in place of the curves.
	Table bool `json:"table,omitempty"`
	// Focus is the ID of the view that the inspector describes.
	Focus string `json:"focus,omitempty"`
	// Enlarged is the ID of the view that fills the grid, if any.
	Enlarged string `json:"enlarged,omitempty"`
	// Finding is the kind of finding to highlight in the focused view when the state is restored.
	Finding compute.FindingKind `json:"finding,omitempty"`
	// Page is the inspector's. Empty takes the first.
	Page string `json:"page,omitempty"`
	// Overlay is what the inspector draws over the points, if anything.
	Overlay string `json:"overlay,omitempty"`
	// Steps is the length of the diffusion overlay's walk. Zero takes the usual one.
	Steps int `json:"steps,omitempty"`
	// Root is the row, counted from 1 among those embedded, from which pseudotime runs. Zero means none.
	Root int `json:"root,omitempty"`
	// HideRemoved leaves out the edges that repair removed.
	HideRemoved bool `json:"hide_removed,omitempty"`

	// Cameras holds each view's, by its ID.
	Cameras map[string]camera.Camera `json:"-"`
	// Axes holds, by view ID, up to three columns to draw in place of the leading ones.
	Axes map[string][]int `json:"-"`
}

// FileViewPrefix and a path make the ID of the view of another tool's embedding.
const FileViewPrefix = "file:"

// standardInput is the path of data that came through a pipe.
const standardInput = "-"

// Clone returns a copy whose lists of methods and files may be edited.
func (s Setup) Clone() Setup {
	s.Methods = slices.Clone(s.Methods)
	s.Embeddings = slices.Clone(s.Embeddings)
	s.Stored = slices.Clone(s.Stored)
	return s
}

// KeepRows embeds only some rows, or all if there are none. That renumbers them, so a hole goes back to the centre.
func (s *Setup) KeepRows(rows []int) {
	s.Preparation.Rows = rows
	s.Vary.Around = 0
}

// UsePreset replaces the steps on features by a preset's.
func (s *Setup) UsePreset(preset compute.Preset) {
	s.Preparation = compute.Preparation{Rows: s.Preparation.Rows, Standardize: s.Preparation.Standardize, Preset: preset}
}

// Clone returns a copy with maps of its own, which are never nil.
func (l Look) Clone() Look {
	cameras, axes := map[string]camera.Camera{}, map[string][]int{}
	maps.Copy(cameras, l.Cameras)
	maps.Copy(axes, l.Axes)
	l.Cameras, l.Axes = cameras, axes
	return l
}

// Files lists the files that a setup reads.
func (s Setup) Files() (files []string) {
	for _, path := range s.paths() {
		files = append(files, *path)
	}
	return files
}

func (s *Setup) paths() []*string {
	paths := []*string{&s.Source.Path, &s.Source.Read.LabelFile, &s.Placed}
	for i := range s.Embeddings {
		paths = append(paths, &s.Embeddings[i])
	}
	return slices.DeleteFunc(paths, func(path *string) bool { return *path == "" })
}

// withPaths returns a copy whose files are renamed, and with them the views of other tools' embeddings.
func (s State) withPaths(rename func(string) string) State {
	s.Setup = s.Setup.Clone()
	for _, path := range s.Setup.paths() {
		if *path != standardInput {
			*path = rename(*path)
		}
	}
	id := func(view string) string {
		if path, isFile := strings.CutPrefix(view, FileViewPrefix); isFile {
			return FileViewPrefix + rename(path)
		}
		return view
	}
	s.Look.Focus = id(s.Look.Focus)
	s.Look.Enlarged = id(s.Look.Enlarged)
	s.Look.Cameras = mapKeys(s.Look.Cameras, id)
	s.Look.Axes = mapKeys(s.Look.Axes, id)
	return s
}

func mapKeys[V any](m map[string]V, rename func(string) string) map[string]V {
	renamed := make(map[string]V, len(m))
	for key, value := range m {
		renamed[rename(key)] = value
	}
	return renamed
}
