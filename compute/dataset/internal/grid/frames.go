package grid

import (
	"bytes"
	"encoding/binary"
)

// countFrames counts the pages of a TIFF, or the frames of a GIF or a PNG, without decoding them.
// The decoders read the first, and do not say whether there are more.
func countFrames(data []byte) int {
	switch string(data[:min(len(data), 4)]) {
	case "II*\x00":
		return tiffPages(data, binary.LittleEndian)
	case "MM\x00*":
		return tiffPages(data, binary.BigEndian)
	case "GIF8":
		return gifFrames(data)
	case "\x89PNG":
		head, _, _ := bytes.Cut(data, []byte("IDAT"))
		if _, control, _ := bytes.Cut(head, []byte("\x00\x00\x00\x08acTL")); len(control) >= 4 {
			return int(binary.BigEndian.Uint32(control))
		}
	}
	return 1
}

// tiffPages follows the chain of directories, each of which ends with the place of the next.
func tiffPages(data []byte, order binary.ByteOrder) int {
	const entrySize = 12
	seen := map[int]bool{}
	for link := 4; link+4 <= len(data); {
		at := int(order.Uint32(data[link:]))
		if at <= 0 || at+2 > len(data) || seen[at] {
			break
		}
		seen[at] = true
		link = at + 2 + entrySize*int(order.Uint16(data[at:]))
	}
	return len(seen)
}

// gifFrames steps over the blocks of a GIF, and counts those that are images.
func gifFrames(data []byte) (frames int) {
	const screenSize, descriptorSize = 13, 10
	paletteSize := func(flagsAt int) int {
		if flagsAt >= len(data) || data[flagsAt]&0x80 == 0 {
			return 0
		}
		return 6 << (data[flagsAt] & 7)
	}
	for at := screenSize + paletteSize(10); at < len(data); at++ {
		switch data[at] {
		case ',': // An image has a descriptor, a palette and a code size.
			frames++
			at += descriptorSize + paletteSize(at+descriptorSize-1) + 1
		case '!': // An extension has a label.
			at += 2
		default:
			return frames
		}
		for at < len(data) && data[at] != 0 { // Each piece of its content starts with its length.
			at += 1 + int(data[at])
		}
	}
	return frames
}
