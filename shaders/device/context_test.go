//go:build cgo

package device

import (
	"errors"
	"runtime"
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
		"OpenGL error 0x0500":  func() error { _, err := NewBuffer(4); gl.Enable(0); return err },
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

func TestAContextIsRobustAndStaysLost(t *testing.T) {
	c := open(t)
	if info := c.Info(); strings.Contains(info.Renderer, "llvmpipe") && !info.Robust {
		t.Error("llvmpipe can report a reset, but was not asked to")
	}
	for _, returned := range []error{ErrLost, nil} {
		if err := c.Do(func() error { return returned }); !errors.Is(err, ErrLost) {
			t.Errorf("a call that returns %v gave %v", returned, err)
		}
	}
}

func TestADeviceIsChosenByNumberOrName(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	devices, _, err := List()
	if err != nil {
		t.Fatal(err)
	}
	var opened string
	working := func(name string) opener {
		return func() (func(), error) {
			opened = name
			_, release, err := makeCurrent(openers(), "1")
			return release, err
		}
	}
	broken := func() (func(), error) { return nil, errors.New("broken") }
	name := strings.ToUpper(devices[0].Renderer[:4])
	for choice, want := range map[string]string{"": "first", "1": "first", "2": "second", name: "first", "3": "", "abacus": ""} {
		_, release, err := makeCurrent([]opener{broken, working("first"), working("second")}, choice)
		if err == nil {
			release()
		} else if opened = ""; !strings.Contains(err.Error(), "2 for "+devices[0].Renderer) {
			t.Errorf("%q gave %v, which does not list the devices", choice, err)
		}
		if opened != want {
			t.Errorf("%q opened %q, want %q", choice, opened, want)
		}
	}
}

func TestAHugeBufferIsOutOfMemory(t *testing.T) {
	c := open(t)
	if !c.Info().Software {
		t.Skip("a hardware driver may allocate only on first use")
	}
	err := c.Do(func() error { _, err := NewBuffer(1 << 46); return err })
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
	var got []byte
	err := second.Do(func() error {
		b, err := NewBuffer(4)
		if err != nil {
			return err
		}
		mapped, memory, err := NewMappedBuffer(3)
		if err != nil {
			return err
		}
		Write(b, 0, []byte{1, 2, 3, 4})
		Write(b, 1, [][2]byte{{7, 8}})
		Copy(mapped, 0, b, 1, 3)
		Finish()
		got = slices.Clone(memory)
		return nil
	})
	if want := []byte{2, 7, 8}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}
