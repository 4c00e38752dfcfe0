package output

import (
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
)

// draft is a file being written beside the one that it will become.
type draft struct {
	file      *os.File
	target    string
	temporary string // An unnamed draft gets this name only when it is whole.
	unnamed   bool
	replaces  bool
}

// newDraft starts the successor of old, which is nil if path is new.
func newDraft(path string, old fs.FileInfo) (*draft, error) {
	d := &draft{target: followLinks(path), replaces: old != nil}
	mode := fs.FileMode(0o666)
	if d.replaces {
		// Renaming needs no right to the old file, so honour its protection here.
		f, err := os.OpenFile(d.target, os.O_WRONLY, 0)
		if err != nil {
			return nil, err
		}
		_ = f.Close()
		mode = old.Mode().Perm()
	}
	folder, _ := filepath.Split(d.target)
	d.temporary = folder + ".unroll-" + rand.Text()
	if d.file, d.unnamed = openUnnamed(folder+".", mode); !d.unnamed {
		var err error
		if d.file, err = os.OpenFile(d.temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode); err != nil {
			return nil, err
		}
	}
	if d.replaces {
		keepOwner(d.file, old)
		_ = d.file.Chmod(mode) // This undoes the umask, where the file system has modes.
	}
	return d, nil
}

// followLinks is where a chain of symbolic links ends, even if nothing is there yet.
func followLinks(path string) string {
	for range 255 {
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(next) {
			folder, _ := filepath.Split(path) // Join would resolve ".." without regard to links.
			next = folder + next
		}
		path = next
	}
	return path
}

func (d *draft) publish() error {
	// Only an older file has anything to lose to a power cut.
	if d.replaces {
		if err := d.file.Sync(); err != nil {
			return err
		}
	}
	if d.unnamed {
		if err := giveName(d.file, d.temporary); err != nil {
			return err
		}
	}
	if err := d.file.Close(); err != nil {
		return err
	}
	return os.Rename(d.temporary, d.target)
}

// discard removes what is left of the draft, which after publish is nothing.
func (d *draft) discard() {
	_ = d.file.Close()
	_ = os.Remove(d.temporary)
}
