//go:build unix

package main

import (
	"bufio"
	"bytes"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// With this variable set, the test binary is the program.
const asProgram = "UNROLL_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
	}
	os.Exit(m.Run())
}

// unroll returns a process that runs the command line, split at spaces, in dir and with no display.
func unroll(t *testing.T, dir, line string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), self, strings.Fields(line)...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), asProgram+"=1", "DISPLAY=", "WAYLAND_DISPLAY=")
	return cmd
}

func succeed(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd.Args[1:], err, &stderr)
	}
	return string(stdout)
}

// signalAt starts a command, signals it once its standard error has shown the text, and returns the rest.
func signalAt(t *testing.T, cmd *exec.Cmd, text string, signal os.Signal) string {
	t.Helper()
	pipe, err := cmd.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	stderr := bufio.NewReader(pipe)
	for line := ""; !strings.Contains(line, text); {
		if line, err = stderr.ReadString('\n'); err != nil {
			t.Fatalf("%v never printed %q", cmd.Args[1:], text)
		}
	}
	if err := cmd.Process.Signal(signal); err != nil {
		t.Fatal(err)
	}
	rest, _ := io.ReadAll(stderr)
	if cmd.Wait() == nil {
		t.Fatalf("%v ended well despite %v", cmd.Args[1:], signal)
	}
	return string(rest)
}

// contents maps the path of everything in a folder to its bytes.
func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		var data []byte
		if err == nil && !entry.IsDir() {
			data, err = os.ReadFile(filepath.Join(dir, name))
		}
		files[name] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestKilledStudyResumesToTheSameBytes(t *testing.T) {
	const study = "study -o out --variants noise,dimension --levels 1,2,5 --trials 2 --n 120"
	whole, broken := t.TempDir(), t.TempDir()
	unbroken := unroll(t, whole, study)
	unbroken.Env = append(unbroken.Env, "GOMAXPROCS=1")
	succeed(t, unbroken)

	signalAt(t, unroll(t, broken, study), "Finished", os.Kill)
	if left := contents(t, broken); left["out/results.csv"] != "" || left["out/records/noise/settings.json"] == "" {
		t.Fatalf("the kill did not come in mid-run: %v", slices.Sorted(maps.Keys(left)))
	}
	succeed(t, unroll(t, broken, study))

	want, got := contents(t, whole), contents(t, broken)
	if len(got) != len(want) {
		t.Errorf("the resumed run has %v", slices.Sorted(maps.Keys(got)))
	}
	for name := range want {
		if got[name] != want[name] {
			t.Errorf("%s differs from the unbroken run's", name)
		}
	}
}

func TestInterruptKeepsTheOldFile(t *testing.T) {
	dir := t.TempDir()
	succeed(t, unroll(t, dir, "generate --dataset density --n 12000 -o roll.csv"))
	succeed(t, unroll(t, dir, "generate --dataset density --n 5 -o old.csv"))
	before := contents(t, dir)

	cmd := unroll(t, dir, "embed roll.csv --k 60 --dims 30 -o old.csv --report new.json")
	message := signalAt(t, cmd, "x1", os.Interrupt)
	if status := cmd.ProcessState.ExitCode(); status != 130 || strings.Contains(message, "goroutine") {
		t.Errorf("status %d, want 130 and no stack trace:\n%s", status, message)
	}
	if !maps.Equal(contents(t, dir), before) {
		t.Error("the folder changed")
	}
}

func TestStandardInputGivesTheSameAsAFile(t *testing.T) {
	dir := t.TempDir()
	succeed(t, unroll(t, dir, "generate --dataset classic --n 200 -o roll.csv"))
	piped := unroll(t, dir, "embed -")
	piped.Stdin = strings.NewReader(contents(t, dir)["roll.csv"])
	if got := succeed(t, piped); got != succeed(t, unroll(t, dir, "embed roll.csv")) || strings.Count(got, "\n") != 201 {
		t.Errorf("from standard input:\n%.200s", got)
	}
}

func TestAFileThatCrashesLibhdf5IsAnError(t *testing.T) {
	content, err := os.ReadFile("../../compute/dataset/testdata/formats/cells.h5ad")
	if err != nil {
		t.Fatal(err)
	}
	content[2634] = 255 // Release 1.10.8 crashes on this.
	cmd := unroll(t, t.TempDir(), "embed - --method pca")
	cmd.Stdin = bytes.NewReader(content)
	if said, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 1 || !bytes.HasPrefix(said, []byte("unroll: cannot read")) {
		t.Errorf("ended with %v: %.300s", cmd.ProcessState, said)
	}
}
