//go:build cgo

package gpu

import (
	"errors"
	"slices"

	"github.com/unroll-app/unroll/shaders/device"
)

// pool keeps recently used buffers, up to a budget, since drivers are slow to allocate.
type pool struct {
	idle  []*device.Buffer // The oldest comes first.
	bytes int
}

const (
	poolBytes   = 512 << 20
	poolBuffers = 64
)

// get returns a buffer of at least that size and undefined contents.
func (p *pool) get(bytes int) (*device.Buffer, error) {
	best, most := -1, bytes+bytes/4
	for i, b := range p.idle {
		if bytes <= b.Size() && b.Size() <= most {
			best, most = i, b.Size()
		}
	}
	if best >= 0 {
		b := p.idle[best]
		p.idle, p.bytes = slices.Delete(p.idle, best, best+1), p.bytes-b.Size()
		return b, nil
	}
	b, err := device.NewBuffer(bytes)
	if errors.Is(err, device.ErrOutOfMemory) {
		p.trim(0)
		return device.NewBuffer(bytes)
	}
	return b, err
}

func (p *pool) put(b *device.Buffer) {
	if b.Size() > poolBytes {
		b.Delete()
		return
	}
	p.idle = append(p.idle, b)
	p.bytes += b.Size()
	p.trim(poolBytes)
}

func (p *pool) trim(bytes int) {
	for p.bytes > bytes || len(p.idle) > poolBuffers {
		p.bytes -= p.idle[0].Size()
		p.idle[0].Delete()
		p.idle = p.idle[1:]
	}
}
