package workspace

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/unroll-app/unroll/compute/dataset"
)

const (
	standardInput = "-"
	mostPiped     = 1 << 30 // bytes
)

// pipes keeps what came through standard input or another pipe, which can be
// read only once, for other roles and for the project file. It is safe for concurrent use.
type pipes struct {
	contents sync.Map // path → func() ([]byte, error)
}

// content returns nil for a path that can be read again.
func (p *pipes) content(path string) ([]byte, error) {
	read, known := p.contents.Load(path)
	if !known {
		if info, err := os.Stat(path); path != standardInput && (err != nil || info.Mode()&os.ModeNamedPipe == 0) {
			return nil, nil
		}
		read, _ = p.contents.LoadOrStore(path, sync.OnceValues(func() ([]byte, error) { return drain(path) }))
	}
	return read.(func() ([]byte, error))()
}

func (p *pipes) fill(path string, content []byte) {
	p.contents.Store(path, func() ([]byte, error) { return content, nil })
}

func drain(path string) (content []byte, err error) {
	f := os.Stdin
	if path != standardInput {
		if f, err = os.Open(path); err != nil {
			return nil, err
		}
		defer f.Close()
	}
	if content, err = io.ReadAll(io.LimitReader(f, mostPiped+1)); len(content) > mostPiped {
		return nil, fmt.Errorf("the window takes at most 1 GiB from a pipe: save %s as a file, and open that", f.Name())
	}
	return content, err
}

func (p *pipes) table(ctx context.Context, s Source) (*dataset.Table, error) {
	content, err := p.content(s.Path)
	if err != nil {
		return nil, err
	} else if content != nil {
		s.Read.Content = bytes.NewReader(content)
	}
	return dataset.ReadTable(ctx, s.Path, s.Read)
}

func (p *pipes) read(ctx context.Context, s Source) (*dataset.Dataset, error) {
	t, err := p.table(ctx, s)
	if err != nil {
		return nil, err
	}
	return t.Dataset(ctx, s.Read)
}
