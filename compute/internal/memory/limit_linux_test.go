package memory

import (
	"syscall"
	"testing"
)

// leaveAddresses sets "ulimit -v" to that many bytes above what is taken, until the test ends.
func leaveAddresses(t *testing.T, bytes int64) {
	t.Helper()
	var old syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_AS, &old); err != nil {
		t.Fatal(err)
	}
	set := func(limit int64) {
		if err := syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: uint64(limit), Max: old.Max}); err != nil {
			t.Fatal(err)
		}
	}
	t.Cleanup(func() { set(int64(old.Cur)) })
	const ample = 1 << 40
	set(ample)
	set(ample - spareAddresses() + bytes)
}

func TestAddressesTakenAfterTheFirstCheckAreCounted(t *testing.T) {
	const room, job = 4 << 30, 1 << 30
	leaveAddresses(t, room)
	if err := Check("a job", job); err != nil || Limit() > room/10*9 {
		t.Fatalf("with %d bytes of addresses the limit is %d, and the job gives %v", room, Limit(), err)
	}
	library, err := syscall.Mmap(-1, 0, room-job/2, syscall.PROT_NONE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	if err != nil {
		t.Fatal(err)
	}
	if Check("a job", job) == nil || CheckDriver() == nil {
		t.Error("a job or a driver was admitted to addresses that a library has taken")
	}
	if err := syscall.Munmap(library); err != nil {
		t.Fatal(err)
	}
}
