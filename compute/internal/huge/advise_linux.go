package huge

import "golang.org/x/sys/unix"

func advise(pages []byte) {
	_ = unix.Madvise(pages, unix.MADV_HUGEPAGE) // A refusal costs only time.
}

// mapPages returns zeroed memory outside the heap, or nil if there is none.
func mapPages(size int) (pages []byte, release func()) {
	pages, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil, nil
	}
	advise(pages)
	return pages, func() { _ = unix.Munmap(pages) } // It fails only on memory that is not mapped.
}
