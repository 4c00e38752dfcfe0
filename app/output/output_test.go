package output_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/unroll-app/unroll/app/output"
)

func text(s string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// oldFile makes a folder that holds one file, whose content is "old".
func oldFile(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "out.csv")
	must(t, os.WriteFile(path, []byte("old"), 0o600))
	return path
}

// assertAlone checks a file's content, and that nothing was left beside it.
func assertAlone(t *testing.T, path, want string) {
	t.Helper()
	got, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(filepath.Dir(path))
	if string(got) != want || len(entries) != 1 {
		t.Errorf("the file holds %.20q, want %q; its folder holds %v", got, want, entries)
	}
}

func TestWriteIsWholeOrNothing(t *testing.T) {
	path, failure := oldFile(t), errors.New("stopped")
	must(t, output.Check(path))
	err := output.Write(path, func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<20))
		return failure
	})
	if !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	assertAlone(t, path, "old")
	must(t, output.Write(path, text("new")))
	assertAlone(t, path, "new")
}

func TestImpossiblePaths(t *testing.T) {
	folder := t.TempDir()
	for path, want := range map[string]string{folder: "names a folder", filepath.Join(folder, "no", "out.csv"): "does not exist"} {
		for _, err := range []error{output.Check(path), output.Write(path, text("new"))} {
			if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
				t.Errorf("%s: got %v, want %q", path, err, want)
			}
		}
	}
}

func TestProtect(t *testing.T) {
	input := oldFile(t)
	folder := filepath.Dir(input)
	link, picture := filepath.Join(folder, "link.csv"), filepath.Join(folder, "a.png")
	must(t, os.Link(input, link))
	must(t, os.WriteFile(picture, nil, 0o600))
	for _, c := range []struct {
		path, input string
		refused     bool
	}{
		{input, input, true}, {link, input, true}, {folder + "/./out.csv", input, true}, {picture, folder, true},
		{input, folder, false}, {picture, input, false}, {filepath.Join(folder, "new.csv"), input, false}, {input, "", false},
	} {
		if err := output.Protect(c.path, c.input); (err != nil) != c.refused {
			t.Errorf("writing %s with the input %s gives %v", c.path, c.input, err)
		}
	}
}
