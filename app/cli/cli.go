// Package cli is Unroll's command line, with one file for each command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/unroll-app/unroll/app/desktop"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

// Platform holds the parts of the program that need cgo. A build leaves nil those that it lacks.
type Platform struct {
	OpenGPU    func() (compute.Device, error)
	ListGPUs   func() (descriptions []string, used int, err error)
	Window     func(workspace.Launch) error
	Screenshot func(context.Context, workspace.Launch, image.Point) (image.Image, error)
}

// version is set by the linker in releases.
var version string

const (
	statusFailed      = 1
	statusInterrupted = 130

	// grace is how long an interrupted command has to clean up. A read from a terminal never does.
	grace = 500 * time.Millisecond
)

// Main runs the process's command line and returns its exit status.
func Main(p Platform) int {
	dataset.GuardAgainstCorruptFiles()
	limitHeap()
	deferFirstCollection()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	defer context.AfterFunc(ctx, func() {
		time.Sleep(grace)
		os.Exit(statusInterrupted)
	})()
	return run(ctx, p, os.Args[1:], os.Stdout, desktop.Stderr())
}

// limitHeap keeps garbage from filling a container that the live data fits in.
// A lower GOMEMLIMIT stands.
func limitHeap() {
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), compute.MemoryLimit()/5*4))
}

// deferFirstCollection lets the heap reach 64 MB instead of 4 before it is collected, which
// a short job never does. A GOGC stands.
func deferFirstCollection() {
	if os.Getenv("GOGC") == "" {
		usual := debug.SetGCPercent(1600)
		runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
	}
}

// program is what all commands share.
type program struct {
	Platform
	stdout  io.Writer
	console *console
}

func run(ctx context.Context, platform Platform, args []string, stdout, stderr io.Writer) (status int) {
	p := &program{Platform: platform, stdout: stdout, console: newConsole(stderr)}
	defer func() {
		if cause := recover(); cause != nil {
			p.console.alert("unroll: internal error: %v", cause)
			status = statusFailed
		}
	}()

	root := p.root()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(p.console.follow(ctx))
	p.console.clearBar()
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		p.console.alert("unroll: interrupted")
		return statusInterrupted
	default:
		p.console.alert("unroll: %s", withFlags(err))
		return statusFailed
	}
}

func (p *program) root() *cobra.Command {
	root := p.windowCommand()
	root.Version = buildVersion()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetVersionTemplate("unroll {{.Version}}\n")
	root.SetFlagErrorFunc(explainFlag)
	root.PersistentFlags().BoolVarP(&p.console.quiet, "quiet", "q", false, "print only findings and errors on standard error")
	root.PersistentFlags().Func("gpu", "draw and compute on this `GPU`: its number in 'unroll doctor', or a part of its name", p.chooseGPU)
	root.AddCommand(p.generateCommand(), p.embedCommand(), p.scoreCommand(), p.screenshotCommand(), p.studyCommand(), p.doctorCommand())
	root.Flags().SortFlags = false
	for _, cmd := range root.Commands() {
		cmd.Flags().SortFlags = false
	}
	return root
}

// explainFlag points to the help, and keeps strconv's wording from the user.
func explainFlag(cmd *cobra.Command, err error) error {
	invalid, isValue := errors.AsType[*pflag.InvalidValueError](err)
	if number, isNumber := errors.AsType[*strconv.NumError](err); isValue && isNumber {
		wanted := map[string]string{"ParseBool": "true or false", "ParseInt": "a whole number", "ParseUint": "a whole number from 0", "ParseFloat": "a number"}
		err = fmt.Errorf("--%s cannot be %q: give %s", invalid.GetFlag().Name, number.Num, wanted[number.Func])
	}
	return fmt.Errorf("%w; see '%s --help'", err, cmd.CommandPath())
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" && info.Main.Version != "" {
		return info.Main.Version
	}
	return "development"
}

func atMostOneFile(cmd *cobra.Command, args []string) error {
	if i := slices.IndexFunc(args, func(arg string) bool { return arg == "true" || arg == "false" }); i >= 0 {
		return fmt.Errorf("unexpected argument %q: join it to its flag, as in --standardize=%s", args[i], args[i])
	}
	if len(args) > 1 {
		return fmt.Errorf("unexpected argument %q: give one file; see '%s --help'", args[1], cmd.CommandPath())
	}
	return nil
}

func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("unexpected argument %q; see '%s --help'", args[0], cmd.CommandPath())
	}
	return nil
}

// complete offers choices for a flag in the shell.
func complete(cmd *cobra.Command, flag string, choices ...string) {
	err := cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
	if err != nil {
		panic(err) // The flag is misspelt.
	}
}
