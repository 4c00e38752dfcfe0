//go:build !linux

package output

import (
	"errors"
	"io/fs"
	"os"
)

// Only Linux has unnamed files.

func openUnnamed(string, fs.FileMode) (*os.File, bool) { return nil, false }

func giveName(*os.File, string) error { return errors.ErrUnsupported }

func keepOwner(*os.File, fs.FileInfo) {}
