// Package output writes files whole or not at all, and never over an input.
package output

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Write makes the file at path from what write produces. On any failure an
// older file stays as it was. A replaced file keeps its permissions, and a
// symbolic link is followed. Pipes and devices, which cannot be replaced, are
// written in place.
func Write(path string, write func(io.Writer) error) error {
	return explain(path, deliver(path, write))
}

// Check reports now why Write would fail to create path, so that long work is not wasted.
func Check(path string) error {
	old, err := examine(path)
	if err == nil && !isStream(path, old) {
		var d *draft
		if d, err = newDraft(path, old); err == nil {
			d.discard()
		}
	}
	return explain(path, err)
}

// Protect returns an error if writing path would replace one of the inputs,
// under any of its names. The input "-" is standard input.
func Protect(path string, inputs ...string) error {
	target, err := os.Stat(path)
	if err != nil || !target.Mode().IsRegular() {
		return nil //nolint:nilerr // there is no file to lose
	}
	for _, input := range inputs {
		info, err := os.Stat(input)
		if input == "-" {
			info, err = os.Stdin.Stat()
		}
		if err == nil && (os.SameFile(target, info) || info.IsDir() && isImageIn(path, info)) {
			return fmt.Errorf("%s is an input and will not be replaced: choose another name for the output", path)
		}
	}
	return nil
}

// isImageIn reports whether path is one of the pictures that reading a folder takes in.
func isImageIn(path string, folder fs.FileInfo) bool {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".tif", ".tiff", ".bmp", ".webp", ".gif":
	default:
		return false
	}
	path, _ = filepath.Abs(path)
	for parent := filepath.Dir(path); parent != path; path, parent = parent, filepath.Dir(parent) {
		if info, err := os.Stat(parent); err == nil && os.SameFile(info, folder) {
			return true
		}
	}
	return false
}

func deliver(path string, write func(io.Writer) error) error {
	old, err := examine(path)
	if err != nil {
		return err
	}
	if isStream(path, old) {
		return stream(path, old, write)
	}
	d, err := newDraft(path, old)
	if err != nil {
		return err
	}
	defer d.discard()
	if err := buffered(d.file, write); err != nil {
		return err
	}
	return d.publish()
}

// examine describes what is at path, and returns nil if there is nothing yet.
func examine(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	switch {
	case path == "" || os.IsPathSeparator(path[len(path)-1]) || err == nil && info.IsDir():
		return nil, errors.New("it names a folder; give the name of a file")
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	}
	return info, err
}

// isStream reports whether path is a pipe, a device, or a name for an open descriptor.
func isStream(path string, info fs.FileInfo) bool {
	return info != nil && (!info.Mode().IsRegular() || standardStream(info) != nil ||
		strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/fd/"))
}

func standardStream(info fs.FileInfo) *os.File {
	for _, f := range []*os.File{os.Stdout, os.Stderr} {
		if own, err := f.Stat(); err == nil && os.SameFile(info, own) {
			return f
		}
	}
	return nil
}

func stream(path string, info fs.FileInfo, write func(io.Writer) error) error {
	if f := standardStream(info); f != nil {
		return buffered(f, write)
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	return errors.Join(buffered(f, write), f.Close())
}

func buffered(f *os.File, write func(io.Writer) error) error {
	w := bufio.NewWriterSize(f, 64<<10)
	if err := write(w); err != nil {
		return err
	}
	return w.Flush()
}

// explain words an error in terms of path, not of a temporary file.
func explain(path string, err error) error {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	} else if e, ok := errors.AsType[*os.LinkError](err); ok {
		err = e.Err
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("cannot write %s: its folder does not exist; create it or choose another", path)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("cannot write %s: %w; choose another name or folder", path, err)
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
