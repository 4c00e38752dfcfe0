package workspace

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

// ProjectExtension ends the name of a project file.
const ProjectExtension = ".unroll"

// projectVersion rises whenever a reader of the last version would misread a new file.
const projectVersion = 1

// project is a project file. docs/files.md describes it.
type project struct {
	Version int `json:"UnrollProject"`
	State
	// Turns holds, by view ID, how each picture was aligned. Its camera means nothing without that.
	Turns map[string][]float64 `json:",omitempty"`
	// Digest identifies the rows of a file, as they were when the project was saved.
	Digest string `json:",omitempty"`
	// Data is the file itself, if it came through a pipe and so has no name to refer to.
	Data []byte `json:",omitempty"`
}

// IsProject reports whether a path is a project file, by its name or else by how it starts.
func IsProject(path string) bool {
	if strings.EqualFold(filepath.Ext(path), ProjectExtension) {
		return true
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false // a pipe would lose what is read here
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	head, _ := io.ReadAll(io.LimitReader(f, 64)) // What cannot be read is no project.
	return bytes.HasPrefix(head, []byte("{")) && bytes.Contains(head, []byte(`"UnrollProject"`))
}

// CanSave reports whether the data that the Setup names has been loaded.
func (w *Workspace) CanSave() bool { return w.Sample != nil && w.Sample.key == w.key }

// Project returns what writes the present state as a project file at path. Any goroutine may call it.
func (w *Workspace) Project(path string) func(context.Context, io.Writer) error {
	p, data := project{Version: projectVersion, State: w.State(), Turns: map[string][]float64{}}, w.Sample.Data
	for _, v := range w.All() {
		if v.Cloud != nil && v.Cloud.Turn != nil && v.Path == "" {
			p.Turns[v.ID] = v.Cloud.Turn
		}
	}
	return func(_ context.Context, out io.Writer) (err error) {
		if source := &p.Setup.Source; source.Path != "" {
			if p.Data, err = w.pipes.content(source.Path); err != nil {
				return err
			} else if p.Data != nil {
				source.Path = standardInput
			}
			p.Digest = digest(data)
		}
		folder := realFolder(path)
		p.mapPaths(func(file string) string {
			file = filepath.Join(realFolder(file), filepath.Base(file))
			if relative, err := filepath.Rel(folder, file); err == nil {
				file = relative
			}
			return filepath.ToSlash(file)
		})
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		return encoder.Encode(p)
	}
}

// realFolder is the folder that holds path, without links, so that ".." means there what it seems to.
func realFolder(path string) string {
	path, _ = filepath.Abs(path) // Without a working folder, opening it fails and says so.
	if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		return folder
	}
	return filepath.Dir(path)
}

// digest is the SHA-256 of the data as it is exported.
func digest(d *dataset.Dataset) string {
	hash := sha256.New()
	_ = d.WriteCSV(hash) // A hash takes all that is written.
	return hex.EncodeToString(hash.Sum(nil))
}

// paths points to each name of a file in the Setup.
func (s *Setup) paths() []*string {
	paths := []*string{&s.Source.Path, &s.Source.Read.LabelFile, &s.Placed}
	for i := range s.Embeddings {
		paths = append(paths, &s.Embeddings[i])
	}
	return slices.DeleteFunc(paths, func(path *string) bool { return *path == "" })
}

// Inputs lists the files that are in use, which no export may replace.
func (w *Workspace) Inputs() (inputs []string) {
	for _, path := range w.setup.paths() {
		inputs = append(inputs, *path)
	}
	return inputs
}

// mapPaths renames the files, and with them the views of other tools' embeddings.
func (s *State) mapPaths(rename func(string) string) {
	for _, path := range s.Setup.paths() {
		if *path != standardInput {
			*path = rename(*path)
		}
	}
	id := func(view string) string {
		if path, isFile := strings.CutPrefix(view, fileViewPrefix); isFile {
			return fileViewPrefix + rename(path)
		}
		return view
	}
	look := &s.Look
	look.Focus, look.Enlarged, look.Cameras, look.Axes = id(look.Focus), id(look.Enlarged), mapKeys(look.Cameras, id), mapKeys(look.Axes, id)
}

func mapKeys[V any](m map[string]V, rename func(string) string) map[string]V {
	renamed := make(map[string]V, len(m))
	for key, value := range m {
		renamed[rename(key)] = value
	}
	return renamed
}

func readProject(path string) (*project, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	p := new(project)
	switch err = json.Unmarshal(text, p); {
	case p.Version > projectVersion:
		return nil, fmt.Errorf("%s is a project of version %d, and this Unroll reads up to %d: install a newer one", path, p.Version, projectVersion)
	case err == nil:
		err = p.check()
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged, or is no project: %w; open the data itself instead", path, err)
	}
	folder := realFolder(path)
	p.mapPaths(func(file string) string {
		if file = filepath.FromSlash(file); filepath.IsAbs(file) {
			return file
		}
		return filepath.Join(folder, file)
	})
	if file := p.Setup.Source.Path; p.Data == nil && file != "" {
		if _, err := os.Stat(file); err != nil {
			return nil, fmt.Errorf("%s needs the data in %s, which is not there: put it back, or correct Path in the project", path, file)
		}
	}
	p.Setup.Source = p.Setup.Source.normal()
	return p, nil
}

// check refuses what no window could have saved.
func (p *project) check() error {
	source, shown := p.Setup.Source, map[compute.Method]bool{"": true}
	switch {
	case p.Version < 1:
		return errors.New("it has no version")
	case source.Metric < 0 || source.Metric >= compute.Precomputed:
		return fmt.Errorf("there is no metric %d", source.Metric)
	case !slices.IsSorted(source.Rows):
		return errors.New("its Rows do not ascend")
	case (source.Path == standardInput) != (p.Data != nil):
		return errors.New("its Path and its Data disagree")
	}
	for _, o := range p.Setup.Methods {
		if shown[o.Method] {
			return fmt.Errorf("the method %q cannot be shown, or not twice", o.Method)
		}
		shown[o.Method] = true
		if err := o.Validate(); err != nil {
			return err
		}
	}
	if source.Path == "" {
		return source.Spec.Validate()
	}
	return nil
}

// project reads the project at the launch's Path, with the launch's methods if it names any.
func (l Launch) project() (*project, error) {
	if !reflect.DeepEqual(l.Read, dataset.ReadOptions{Seed: l.Read.Seed}) || l.Metric != compute.Euclidean || l.Rows != nil {
		return nil, fmt.Errorf("%s says itself how its data is read: leave out the flags for rows, columns and the metric", l.Path)
	}
	p, err := readProject(l.Path)
	if err != nil || len(l.Methods) == 0 {
		return p, err
	}
	grid := gridOf(l.Methods)
	for _, o := range p.Setup.Methods {
		if i := slices.Index(grid, compute.Options{Method: o.Method}); i >= 0 {
			grid[i] = o
		}
	}
	p.Setup.Methods = grid
	return p, nil
}

// OpenPath opens a project, or a data file with the roles that its columns suggest.
func (w *Workspace) OpenPath(path string) {
	Go(w, "", func(context.Context) (*project, error) {
		if !IsProject(path) {
			return nil, nil
		}
		return readProject(path)
	}, func(p *project) {
		if p == nil {
			w.Open(Source{Path: path})
		} else {
			w.resume(p)
			w.Remember(path)
		}
	})
}

// resume brings back a project's state.
func (w *Workspace) resume(p *project) {
	if p.Data != nil {
		w.pipes.fill(standardInput, p.Data)
	}
	if path := p.Setup.Source.Path; path != "" {
		w.forget(path)
	}
	w.expected = expectation{p.Setup.Source.key(), p.Digest}
	w.Restore(p.State)
	for _, v := range w.All() {
		v.turn = append([]float64{}, p.Turns[v.ID]...) // An empty one says that it was not turned.
	}
	w.refreshViews()
}

// expectation is the digest that a source had when a project was saved.
type expectation struct {
	key    sourceKey
	digest string
}

// verify tells the user if a project's data has changed. The parameters still apply, but row numbers may not.
func (w *Workspace) verify(s *Sample) {
	want := w.expected
	if want.digest == "" || want.key != s.key {
		return
	}
	w.expected = expectation{}
	Go(w, "", func(context.Context) (string, error) { return digest(s.Data), nil }, func(got string) {
		if got != want.digest && w.key == s.key {
			w.Select(nil)
			w.Fail(fmt.Errorf("%s has changed since the project was saved, so its results and selection no longer hold: restore the file, or save the project again from the window", s.Source.Path))
		}
	})
}
