package output_test

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/unroll-app/unroll/app/output"
)

func TestWriteKeepsPermissionsAndLinks(t *testing.T) {
	path := oldFile(t)
	must(t, os.Chmod(path, 0o662))
	link := filepath.Join(t.TempDir(), "link")
	relative, _ := filepath.Rel(filepath.Dir(link), path)
	must(t, os.Symlink(relative, link))
	must(t, output.Write(link, text("new")))
	assertAlone(t, path, "new")
	if info, _ := os.Stat(path); info.Mode().Perm() != 0o662 {
		t.Errorf("the mode became %v", info.Mode())
	}
	must(t, os.Remove(path))
	must(t, output.Write(link, text("through a dangling link")))
	assertAlone(t, path, "through a dangling link")
}

func TestWriteToPipe(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(path, 0o600))
	must(t, output.Check(path))
	written := make(chan error)
	go func() { written <- output.Write(path, text("new")) }()
	assertAlone(t, path, "new")
	must(t, <-written)
}

func TestWriteToRedirectedStandardOutput(t *testing.T) {
	path := oldFile(t)
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	defer f.Close()
	must(t, child(t, "stdout", "/dev/stdout", f))
	assertAlone(t, path, "old, new")
}

func TestFullDiskAndInterruptLeaveTheOldFile(t *testing.T) {
	for how, want := range map[string]string{"full": "exit status 3", "interrupt": "signal: terminated"} {
		path := oldFile(t)
		if err := child(t, how, path, nil); err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", how, err, want)
		}
		assertAlone(t, path, "old")
	}
}

func child(t *testing.T, how, path string, stdout io.Writer) error {
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env, cmd.Stdout = append(os.Environ(), "OUTPUT_TEST="+how+" "+path), stdout
	return cmd.Run()
}

// TestMain lets the test binary stand in for a process whose write meets trouble.
func TestMain(m *testing.M) {
	how, path, isChild := strings.Cut(os.Getenv("OUTPUT_TEST"), " ")
	if !isChild {
		os.Exit(m.Run())
	}
	err := output.Write(path, func(w io.Writer) error {
		switch how {
		case "full":
			_ = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 2, Max: 2})
		case "interrupt":
			_, _ = w.Write(make([]byte, 1<<20))
			runtime.LockOSThread()
			_ = syscall.Tgkill(os.Getpid(), syscall.Gettid(), syscall.SIGTERM)
		}
		return text(", new")(w)
	})
	if errors.Is(err, syscall.EFBIG) {
		os.Exit(3)
	}
}
