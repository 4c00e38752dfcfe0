package grid

import (
	"context"
	"encoding/binary"
	"io"
)

// IDX, the format of MNIST: two zero bytes, a type, the number of axes, their lengths, and the big-endian numbers.

func idxType(code byte) (a array, known bool) {
	a, known = map[byte]array{
		0x08: {kind: 'u', size: 1}, 0x09: {kind: 'i', size: 1}, 0x0b: {kind: 'i', size: 2},
		0x0c: {kind: 'i', size: 4}, 0x0d: {kind: 'f', size: 4}, 0x0e: {kind: 'f', size: 8},
	}[code]
	return a, known
}

func isIDX(head []byte) bool {
	if len(head) < 4 || head[0] != 0 || head[1] != 0 {
		return false
	}
	_, known := idxType(head[2])
	return known
}

// readIDX scales images of bytes to [0, 1], like the built-in digits.
func readIDX(ctx context.Context, in input, o Options) (*Grid, error) {
	var magic [4]byte
	if _, err := io.ReadFull(in.file, magic[:]); err != nil {
		return nil, damaged(err)
	}
	lengths := make([]uint32, magic[3])
	if err := binary.Read(in.file, binary.BigEndian, lengths); err != nil {
		return nil, damaged(err)
	}
	a, _ := idxType(magic[2])
	a.bigEndian, a.offset = true, int64(4+4*len(lengths))
	for _, n := range lengths {
		a.shape = append(a.shape, int(n))
	}
	g, err := a.read(ctx, in.file, o.Transpose)
	if err == nil && a.kind == 'u' && len(a.shape) > 2 {
		for i := range g.Values {
			g.Values[i] /= 255
		}
	}
	return g, err
}
