// Package filedialog shows the system's own dialogs for opening and saving a file.
//
// They only return a path. Gio's explorer package is not used because it creates
// the chosen file, which empties it before anyone can check that it is not an input.
package filedialog

import (
	"context"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"
)

// Request describes a dialog.
type Request struct {
	Title string
	// Folder is where it starts.
	Folder string
	// Name is the suggested name of a file to save. It is empty if a file is to be opened.
	Name string
	// Types are the choices of what to list. The first applies at first.
	Types []Type
	// Parent is the X11 window that the dialog belongs to, or zero.
	Parent uintptr
}

// Type is a kind of file.
type Type struct {
	Name string
	// Extensions are in lower case, with their dots. A type with none is every file.
	Extensions []string
}

// Chooser shows a dialog, and waits for the chosen path, which is empty if the user cancels.
// Before saving over a file, the dialog has asked. It closes when ctx ends.
type Chooser func(ctx context.Context, r Request) (string, error)

// PathOf returns the path that a file: URL names, and any other text as it is.
func PathOf(text string) string { return filepath.FromSlash(pathOn(runtime.GOOS, text)) }

func pathOn(system, text string) string {
	path, isURL := strings.CutPrefix(text, "file://")
	if !isURL {
		return text
	}
	// Nothing is parsed but the escapes, since people paste names with a bare #, ? or %.
	if plain, err := url.PathUnescape(path); err == nil {
		path = plain
	}
	if strings.HasPrefix(path, "localhost/") {
		path = path[len("localhost"):]
	}
	switch drive := strings.TrimPrefix(path, "/"); {
	case system == "windows" && strings.IndexByte(drive, ':') == 1:
		return drive
	case drive == path:
		return "//" + path // It starts with a server's name.
	}
	return path
}
