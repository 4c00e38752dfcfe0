//go:build cgo && !nowindow && linux

package app

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

var (
	screenSize = image.Pt(1280, 720)
	// inputArea lies within the input's view, in a window that fills the screen.
	inputArea = image.Rect(245, 100, 540, 540)
)

// xServer is a virtual X server with no window manager.
type xServer struct {
	tb  testing.TB
	dir string
	env []string
}

func newXServer(tb testing.TB) *xServer {
	for _, tool := range []string{"Xvfb", "xdotool"} {
		if _, err := exec.LookPath(tool); err != nil {
			tb.Skipf("%s is not installed; make test installs it", tool)
		}
	}
	d := &xServer{tb: tb, dir: tb.TempDir()}
	server := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-fbdir", d.dir,
		"-screen", "0", fmt.Sprintf("%dx%dx24", screenSize.X, screenSize.Y))
	out, err := server.StdoutPipe()
	d.check(err)
	tb.Cleanup(d.start(server))
	number, err := bufio.NewReader(out).ReadString('\n')
	d.check(err)
	d.env = append(slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "WAYLAND_DISPLAY=") || strings.HasPrefix(v, "EGL_PLATFORM=")
	}), "DISPLAY=:"+strings.TrimSpace(number), "XDG_CONFIG_HOME="+d.dir, "XDG_RUNTIME_DIR="+d.dir,
		"DBUS_SESSION_BUS_ADDRESS=unix:path="+filepath.Join(d.dir, "no-bus")) // The user's desktop must show no file dialog.
	return d
}

func (d *xServer) check(err error) {
	d.tb.Helper()
	if err != nil {
		d.tb.Fatal(err)
	}
}

// start returns the function that ends the process.
func (d *xServer) start(cmd *exec.Cmd) (stop func()) {
	d.check(cmd.Start())
	return func() {
		_ = cmd.Process.Signal(os.Interrupt) // It may have ended already,
		_ = cmd.Wait()                       // and it ends by the signal.
	}
}

func (d *xServer) launch(points int) (stop func()) {
	program, err := os.Executable()
	d.check(err)
	cmd := exec.Command(program)
	cmd.Dir, cmd.Env, cmd.Stderr = d.dir, append(d.env, fmt.Sprint(windowVariable, "=", points)), os.Stderr
	return d.start(cmd)
}

// xdotool returns what the tool prints, which is nothing if it fails.
func (d *xServer) xdotool(args string) string {
	cmd := exec.Command("xdotool", strings.Fields(args)...)
	cmd.Env = d.env
	out, _ := cmd.Output()
	return strings.TrimSpace(string(out))
}

// until tries again and again, with patience enough for a very busy machine.
func (d *xServer) until(what string, pause time.Duration, holds func() bool) {
	d.tb.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(pause) {
		if time.Now().After(deadline) {
			d.tb.Fatalf("gave up waiting until %s", what)
		}
	}
}

// screen reads the frame buffer, which the server keeps in a file in the XWD format.
func (d *xServer) screen() *image.RGBA {
	file, err := os.ReadFile(filepath.Join(d.dir, "Xvfb_screen0"))
	d.check(err)
	const strideAt = 48
	stride := int(binary.BigEndian.Uint32(file[strideAt:]))
	s := &image.RGBA{Pix: file[len(file)-stride*screenSize.Y:], Stride: stride, Rect: image.Rectangle{Max: screenSize}}
	for i := 0; i < len(s.Pix); i += 4 {
		s.Pix[i], s.Pix[i+2], s.Pix[i+3] = s.Pix[i+2], s.Pix[i], 0xff
	}
	return s
}

// export presses a shortcut until its dialog dims the window, accepts the suggested name and waits for the file.
func (d *xServer) export(shortcut, name string) string {
	dimmed := func() bool { return d.screen().RGBAAt(2, 2).G < 220 }
	press := func(key string, done func() bool) func() bool {
		return func() bool {
			if done() {
				return true
			}
			d.xdotool("key " + key)
			return false
		}
	}
	d.until("the dialog opens", pause, press(shortcut, dimmed))
	d.until("the dialog closes", pause, press("Return", func() bool { return !dimmed() }))
	path := filepath.Join(d.dir, name)
	d.until(name+" is written", pause, func() bool {
		_, err := os.Stat(path)
		return err == nil
	})
	return path
}

const pause = 200 * time.Millisecond

// share returns the fraction of an area's pixels that pass a test.
func share(area image.Rectangle, passes func(x, y int) bool) float64 {
	count := 0
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if passes(x, y) {
				count++
			}
		}
	}
	return float64(count) / float64(area.Dx()*area.Dy())
}

// coloured is the share of pixels that are far from grey.
func coloured(picture image.Image, area image.Rectangle) float64 {
	return share(area, func(x, y int) bool {
		r, g, b, _ := picture.At(x, y).RGBA()
		return max(r, g, b)-min(r, g, b) > 0x3000
	})
}

func difference(a, b image.Image, area image.Rectangle) float64 {
	return share(area, func(x, y int) bool {
		_, p, _, _ := a.At(x, y).RGBA()
		_, q, _, _ := b.At(x, y).RGBA()
		return max(p, q)-min(p, q) > 0x1000
	})
}
