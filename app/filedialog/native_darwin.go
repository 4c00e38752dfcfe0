//go:build cgo

package filedialog

import (
	"context"
	"net/url"
)

// choose ignores its context: a panel holds the whole program, so nothing can cancel it.
func choose(_ context.Context, r Request) (string, error) {
	r.Folder = (&url.URL{Scheme: "file", Path: r.Folder}).String() // The library parses it as a URL.
	if r.Name == "" {
		r.Types = nil // A panel's filter cannot be lifted, and data such as COLVAR has no extension.
	}
	return show(r)
}
