// Package project stores what a window computes and how it looks, and reads
// the files of every earlier version. docs/files.md describes the format.
package project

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
	"strings"

	"github.com/unroll-app/unroll/app/output"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

// Extension ends the name of a project file.
const Extension = ".unroll"

// Project is a state, with what it takes to give the same pictures again.
type Project struct {
	State
	// Used holds the options that each method ran with, once those left open had been chosen.
	Used map[compute.Method]compute.Options
	// Turns holds, by view ID, how each picture was aligned. Its camera means nothing without that.
	Turns map[string][]float64
	// Digest identifies the rows of a file, as they were when the project was saved.
	Digest string
	// Data is the file itself, if it came through a pipe and so has no name to refer to.
	Data []byte
	// Origin is set in a Backup: it names the project whose unsaved changes these are, if any.
	Origin string
}

// Is reports whether a path is a project file, by its name or else by how it starts.
func Is(path string) bool {
	if strings.EqualFold(filepath.Ext(path), Extension) {
		return true
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false // A pipe would lose what is read here.
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	head, _ := io.ReadAll(io.LimitReader(f, 64)) // What cannot be read is no project.
	return bytes.HasPrefix(head, []byte("{")) && bytes.Contains(head, []byte(`"UnrollProject"`))
}

// Digest is the SHA-256 of a data set as it is exported.
func Digest(d *dataset.Dataset) string {
	hash := sha256.New()
	_ = d.WriteCSV(hash) // A hash takes all that is written.
	return hex.EncodeToString(hash.Sum(nil))
}

// Write saves a project, whole or not at all. It names files relative to itself, so that they can be moved together.
func (p Project) Write(path string) error {
	folder := targetFolder(path)
	p.State = p.withPaths(func(file string) string {
		file = filepath.Join(realFolder(file), filepath.Base(file))
		if relative, err := filepath.Rel(folder, file); err == nil {
			file = relative
		}
		return filepath.ToSlash(file)
	})
	return output.Write(path, func(out io.Writer) error {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		return encoder.Encode(p.file())
	})
}

// Read opens a project of any version so far.
func Read(ctx context.Context, path string) (*Project, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var head header
	var p *Project
	switch err = json.Unmarshal(text, &head); {
	case err != nil:
	case head.Version > version:
		return nil, fmt.Errorf("%s is a project of version %d, and this Unroll reads up to %d: install a newer one", path, head.Version, version)
	case head.Version == version:
		p, err = decode(text)
	case head.Version == 1:
		p, err = decodeVersion1(text)
	default:
		err = errors.New("it has no version")
	}
	if err == nil {
		err = p.check()
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged, or is no project: %w; open the data itself instead", path, err)
	}
	if err := p.locate(path); err != nil {
		return nil, err
	}
	if head.Version == 1 {
		err = p.migrateVersion1(ctx)
	}
	p.Setup.Pipeline = p.Setup.Normal()
	return p, err
}

// check refuses what no window could have saved.
func (p *Project) check() error {
	if (p.Setup.Source.Path == standardInput) != (p.Data != nil) {
		return errors.New("its path and its data disagree")
	}
	shown := map[compute.Method]bool{"": true}
	for _, o := range p.Setup.Methods {
		if shown[o.Method] {
			return fmt.Errorf("the method %q cannot be shown, or not twice", o.Method)
		}
		shown[o.Method] = true
		if err := errors.Join(o.Validate(), p.Used[o.Method].Validate()); err != nil {
			return err
		}
	}
	return p.Setup.Validate()
}

// locate makes the files' names absolute. They lie relative to the project itself or, if
// it is a link and its data is not there, relative to the link, as version 1 saved them.
func (p *Project) locate(path string) error {
	from := func(folder string) State {
		return p.withPaths(func(file string) string {
			if file = filepath.FromSlash(file); filepath.IsAbs(file) {
				return file
			}
			return filepath.Join(folder, file)
		})
	}
	places := []State{from(targetFolder(path)), from(realFolder(path))}
	for _, state := range places {
		file := state.Setup.Source.Path
		if _, err := os.Stat(file); err == nil || file == "" || p.Data != nil {
			p.State = state
			return nil
		}
	}
	return fmt.Errorf("%s needs the data in %s, which is not there: put it back, or correct the path in the project", path, places[0].Setup.Source.Path)
}

// realFolder is the folder that holds path, without links, so that ".." means there what it seems to.
func realFolder(path string) string {
	path, _ = filepath.Abs(path) // Without a working folder, opening it fails and says so.
	if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		return folder
	}
	return filepath.Dir(path)
}

// targetFolder is the real folder of the file that path leads to, if it is a link.
func targetFolder(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return realFolder(path)
}
