package memory

import (
	"syscall"
	"testing"
)

func TestAnAddressLimitLeavesRoomForHoles(t *testing.T) {
	var old syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_AS, &old); err != nil {
		t.Fatal(err)
	}
	limit := min(old.Cur, 1<<40)
	if err := syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: limit, Max: old.Max}); err != nil {
		t.Fatal(err)
	}
	got, err := addressSpace()
	if err := syscall.Setrlimit(syscall.RLIMIT_AS, &old); err != nil {
		t.Fatal(err)
	}
	if err != nil || got == 0 || got > limit/5*4 {
		t.Errorf("a limit of %d leaves %d for the heap (%v)", limit, got, err)
	}
}
