package project

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// Backup is the file that keeps one window's unsaved work. The window locks it, and the
// system releases that lock however the window ends. So an unlocked backup has been abandoned.
type Backup struct {
	Path string
	// Time is when an abandoned backup was last written.
	Time time.Time

	lock *flock.Flock
}

func backupAt(path string) *Backup {
	return &Backup{Path: path, lock: flock.New(strings.TrimSuffix(path, Extension) + ".lock")}
}

// NewBackup names a backup in a folder. Nothing is created before the first Write.
func NewBackup(folder string) *Backup { return backupAt(filepath.Join(folder, rand.Text()+Extension)) }

// AbandonedBackup locks and returns the latest backup in a folder whose window has gone, or nil.
func AbandonedBackup(folder string) (latest *Backup) {
	entries, _ := os.ReadDir(folder) // There is no folder until something has been kept.
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || filepath.Ext(entry.Name()) != Extension || latest != nil && info.ModTime().Before(latest.Time) {
			continue
		}
		b := backupAt(filepath.Join(folder, entry.Name()))
		if locked, _ := b.lock.TryLock(); locked {
			latest.Release()
			latest = b
			latest.Time = info.ModTime()
		}
	}
	return latest
}

// Write replaces the backup's contents.
func (b *Backup) Write(p Project) error {
	if err := os.MkdirAll(filepath.Dir(b.Path), 0o700); err != nil {
		return err
	}
	_, _ = b.lock.TryLock() // On a file system without locks, the work is still worth keeping.
	return p.Write(b.Path)
}

// Release leaves the backup for a later window. A nil one is allowed.
func (b *Backup) Release() {
	if b != nil {
		_ = b.lock.Unlock() // The lock ends with the process in any case.
	}
}

// Remove deletes the backup. A nil one is allowed.
func (b *Backup) Remove() {
	if b != nil {
		_ = os.Remove(b.Path) // If it stays, it is merely offered again.
		b.Release()
		_ = os.Remove(b.lock.Path())
	}
}
