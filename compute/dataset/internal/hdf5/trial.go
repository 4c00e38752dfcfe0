package hdf5

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

// MostNodes bounds a walk over a file, since groups can hold each other.
const MostNodes = 10_000

// trialFlag starts the command line of a trial. The file's path follows, or nothing if it comes on standard input.
const trialFlag = "--try-hdf5="

// program runs the trials. It is empty if there are none.
var program string

// UseTrials has each file tried first in a copy of this process, since a corrupt one
// can crash libhdf5 or trap it in a loop. In that copy, it never returns.
func UseTrials() {
	path, isTrial := strings.CutPrefix(os.Args[len(os.Args)-1], trialFlag)
	if !isTrial {
		program, _ = os.Executable() // Without it, files are opened untried.
		return
	}
	s := Source{Path: path, Limit: 1 << 32}
	if path == "" {
		s.Image, _ = io.ReadAll(os.Stdin)
	}
	size := int64(len(s.Image))
	if info, err := os.Stat(path); err == nil {
		size = info.Size()
	}
	time.AfterFunc(10*time.Second+time.Duration(size)*time.Microsecond, func() { os.Exit(1) }) // A sound file takes a thousandth of this.
	_ = s.Open(context.Background(), exercise)                                                 // The reader will meet any error itself.
	os.Exit(0)
}

// try fails if the library does not survive the file.
func (s Source) try(ctx context.Context) error {
	if program == "" {
		return nil
	}
	go load() //nolint:errcheck // It is loaded meanwhile, and enter reports the error.
	trial := exec.CommandContext(ctx, program, trialFlag+s.Path)
	trial.Stdin = bytes.NewReader(s.Image)
	if _, crashed := errors.AsType[*exec.ExitError](trial.Run()); crashed && ctx.Err() == nil {
		return errors.New("it is damaged, so that libhdf5 crashes or hangs on it; copy or save it again")
	}
	return ctx.Err()
}

// exercise has the library parse all that a reader may ask for, except long arrays of numbers.
func exercise(root *Node) error {
	const long = 1 << 18
	ctx, nodes := context.Background(), []*Node{root}
	for i := 0; i < len(nodes) && i < MostNodes; i++ { // The list grows on the way.
		n := nodes[i]
		if n == nil || strings.HasPrefix(n.Path, "#") { // MATLAB keeps there what its references point to.
			continue
		}
		for k, part := uint64(0), n; part != nil; k++ {
			if count, _ := part.count(0); count < long {
				_, _ = Numbers[float64](ctx, part)
			}
			_, _ = part.Texts(ctx)
			part = n.describeAttribute(lib.H5Aopen_by_idx(n.id, ".", 0, 0, k, 0, 0), "")
		}
		referents, _ := n.Referents(ctx)
		nodes = append(append(nodes, referents...), n.Children()...)
	}
	return nil
}
