package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unroll-app/unroll/app/output"
)

// standardStream is the path of standard input or output.
const standardStream = "-"

// checkOutputs refuses now, before any long work, what could not be written later. Empty paths are skipped.
func checkOutputs(inputs []string, paths ...string) error {
	for i, path := range paths {
		if path == "" {
			continue
		}
		if slices.ContainsFunc(paths[:i], func(earlier string) bool { return earlier != "" && sameFile(path, earlier) }) {
			return fmt.Errorf("two outputs would both be written to %s: give each its own file", path)
		}
		if path == standardStream {
			continue
		}
		if err := output.Protect(path, inputs...); err != nil {
			return err
		}
		if err := output.Check(path); err != nil {
			return err
		}
	}
	return nil
}

// checkCSVNames refuses a name that promises another format.
func checkCSVNames(paths ...string) error {
	for _, path := range paths {
		switch extension := strings.ToLower(filepath.Ext(path)); extension {
		case ".npy", ".npz", ".xlsx", ".xls", ".parquet", ".gz", ".zip", ".png", ".svg", ".pdf":
			return fmt.Errorf("%s would hold CSV, not %s: end the name in .csv", path, extension)
		}
	}
	return nil
}

// sameFile reports whether two paths name one regular file, which need not exist yet.
func sameFile(a, b string) bool {
	if info, err := os.Stat(a); err == nil {
		other, err := os.Stat(b)
		return err == nil && info.Mode().IsRegular() && os.SameFile(info, other)
	}
	folderA, errA := os.Stat(filepath.Dir(a))
	folderB, errB := os.Stat(filepath.Dir(b))
	return errA == nil && errB == nil && os.SameFile(folderA, folderB) && filepath.Base(a) == filepath.Base(b)
}

// write sends a result to its file, or to standard output. A cancel abandons the file.
func (p *program) write(ctx context.Context, path string, produce func(io.Writer) error) error {
	if path == "" || path == standardStream {
		p.console.clearBar()
		return produce(cancellable{ctx, p.stdout})
	}
	return output.Write(path, func(w io.Writer) error { return produce(cancellable{ctx, w}) })
}

func (p *program) writeJSON(ctx context.Context, path string, value any) error {
	return p.write(ctx, path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	})
}

type cancellable struct {
	ctx context.Context
	io.Writer
}

func (c cancellable) Write(b []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.Writer.Write(b)
}
