package workspace

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"sync"
)

const (
	standardInput  = "-"
	mostPipedBytes = 1 << 30
)

// pipes keeps what came through standard input or another pipe, which can be
// read only once, for other roles and for the project file. It is safe for concurrent use.
type pipes struct {
	// contents maps each path to a function that returns its bytes or an error.
	contents sync.Map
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
	if content, err = io.ReadAll(io.LimitReader(f, mostPipedBytes+1)); len(content) > mostPipedBytes {
		return nil, fmt.Errorf("the window takes at most 1 GiB from a pipe: save %s as a file, and open that", f.Name())
	}
	return content, err
}

// reader returns nil for a path that can be read again.
func (p *pipes) reader(path string) (io.Reader, error) {
	content, err := p.content(path)
	if err != nil || content == nil {
		return nil, err
	}
	return bytes.NewReader(content), nil
}

func (p *pipes) has(path string) bool {
	_, known := p.contents.Load(path)
	return known
}
