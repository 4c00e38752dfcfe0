//go:build windows || (darwin && cgo)

package filedialog

import (
	"context"
	"errors"
	"strings"

	"github.com/sqweek/dialog"
)

// System returns the system's dialogs.
func System(context.Context) Chooser { return choose }

// show waits for the dialog, whatever else happens.
func show(r Request) (string, error) {
	builder := dialog.File().Title(r.Title).SetStartDir(r.Folder).SetStartFile(r.Name)
	for _, t := range r.Types {
		var bare []string
		for _, extension := range t.Extensions {
			bare = append(bare, strings.TrimPrefix(extension, "."))
		}
		builder.Filter(t.Name, bare...)
	}
	run := builder.Load
	if r.Name != "" {
		run = builder.Save
	}
	path, err := run()
	if errors.Is(err, dialog.ErrCancelled) {
		return "", nil
	}
	return path, err
}
