//go:build cgo

package device

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/gl/all-core/gl"
)

func open(t *testing.T) *Context {
	t.Helper()
	c, err := Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	t.Log(c.Info().Renderer, c.Info().Version)
	return c
}

func TestFailuresBecomeErrorsAndLeaveTheContextUsable(t *testing.T) {
	c := open(t)
	for want, f := range map[string]func() error{
		"internal error: lost": func() error { panic("lost") },
		"OpenGL error 0x0500":  func() error { gl.Enable(0); return nil },
		"absent.comp":          func() error { _, err := NewProgram(nil, "absent.comp"); return err },
	} {
		if err := c.Do(f); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if err := c.Do(func() error { return nil }); err != nil {
			t.Errorf("after %q: %v", want, err)
		}
	}
}

func TestAHugeBufferIsOutOfMemory(t *testing.T) {
	err := open(t).Do(func() error { _, err := NewBuffer(1 << 46); return err })
	if !errors.Is(err, ErrOutOfMemory) {
		t.Errorf("got %v", err)
	}
}

func TestClosingOneContextLeavesAnother(t *testing.T) {
	first, second := open(t), open(t)
	first.Close()
	if err := first.Do(func() error { return nil }); !errors.Is(err, ErrClosed) {
		t.Errorf("a closed context gave %v", err)
	}
	got := make([]int32, 3)
	err := second.Do(func() error {
		b, err := NewBuffer(16)
		if err == nil {
			Write(b, 0, []int32{1, 2, 3, 4})
			Write(b, 2, []int32{7})
			Read(b, 1, got)
		}
		return err
	})
	if want := []int32{2, 7, 4}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}
