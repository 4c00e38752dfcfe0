package cpu

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/unroll-app/unroll/compute/internal/huge"
)

// shortlists keeps, for each slot, the k best of the candidates that any core has
// offered. Which those are does not depend on the order of the offers.
type shortlists struct {
	k      int
	lists  []candidate
	locks  []sync.Mutex
	limits []atomic.Uint32 // They hold the bits of each list's largest sum.
}

// nobody fills a list until candidates push it out. Its sum is infinite.
const nobody candidate = 0x7f800000_ffffffff

func newShortlists(slots, k int) *shortlists {
	s := &shortlists{k, huge.Repeat(nobody, slots*k), make([]sync.Mutex, slots), make([]atomic.Uint32, slots)}
	for slot := range s.limits {
		s.limits[slot].Store(uint32(nobody >> 32))
	}
	return s
}

func (s *shortlists) list(slot int) []candidate { return s.lists[slot*s.k:][:s.k] }

func (s *shortlists) limit(slot int) float32 { return math.Float32frombits(s.limits[slot].Load()) }

// offer returns the list's new limit. A candidate may come twice.
func (s *shortlists) offer(slot int, c candidate) float32 {
	list := s.list(slot)
	s.locks[slot].Lock()
	at := len(list)
	for at > 0 && c < list[at-1] {
		at--
	}
	if at < len(list) && (at == 0 || c != list[at-1]) {
		copy(list[at+1:], list[at:])
		list[at] = c
		s.limits[slot].Store(uint32(list[len(list)-1] >> 32))
	}
	limit := list[len(list)-1].sum()
	s.locks[slot].Unlock()
	return limit
}

// loadLimits copies the limits of a panel's slots.
func (s *shortlists) loadLimits(limits *[side]float32, p *panel) {
	live := (*[side]atomic.Uint32)(s.limits[p.first:])
	for i := range live {
		limits[i] = math.Float32frombits(live[i].Load())
	}
}
