package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/unroll-app/unroll/compute"
)

// patience is how long work runs before it gets a progress bar.
const patience = 300 * time.Millisecond

// console is standard error: lines of text and, on a terminal, a progress bar below them.
type console struct {
	out      io.Writer
	terminal bool
	quiet    bool
	started  time.Time

	mu  sync.Mutex
	bar *progressbar.ProgressBar
}

func newConsole(out io.Writer) *console {
	f, isFile := out.(*os.File)
	return &console{out: out, terminal: isFile && term.IsTerminal(int(f.Fd())), started: time.Now()}
}

// follow returns a context whose work shows in the progress bar.
func (c *console) follow(ctx context.Context) context.Context {
	if !c.terminal {
		return ctx
	}
	return compute.WithProgress(ctx, c.progress)
}

func (c *console) progress(stage string, done float64) {
	const steps = 1000
	if !c.terminal || c.quiet || time.Since(c.started) < patience || !c.mu.TryLock() {
		return
	}
	defer c.mu.Unlock()
	if c.bar == nil {
		c.bar = progressbar.NewOptions(steps, progressbar.OptionSetWriter(c.out), progressbar.OptionSetWidth(24),
			progressbar.OptionThrottle(80*time.Millisecond), progressbar.OptionSetPredictTime(false),
			progressbar.OptionSetElapsedTime(false), progressbar.OptionShowDescriptionAtLineEnd())
	}
	c.bar.Describe(stage)
	_ = c.bar.Set(min(steps-1, int(done*steps))) // A full bar would refuse the next stage.
}

func (c *console) clearBar() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bar != nil {
		_ = c.bar.Clear()
		c.bar = nil
	}
}

// note prints a line that --quiet leaves out.
func (c *console) note(format string, args ...any) {
	if !c.quiet {
		c.alert(format, args...)
	}
}

// alert prints a line. Control characters, as in a column's name, never reach the terminal.
func (c *console) alert(format string, args ...any) {
	c.clearBar()
	fmt.Fprintln(c.out, strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, fmt.Sprintf(format, args...)))
}
