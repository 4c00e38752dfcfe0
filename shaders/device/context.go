//go:build cgo

// Package device opens off-screen OpenGL contexts, with or without a display,
// and wraps their programs and buffers.
//
// A context lives on a thread of its own. Every OpenGL call, and so every use
// of a Program or a Buffer, belongs inside Context.Do.
package device

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"

	"github.com/go-gl/gl/all-core/gl"
)

// Callers tell these errors apart.
var (
	ErrClosed      = errors.New("the OpenGL context is closed")
	ErrOutOfMemory = errors.New("the GPU is out of memory")
	// ErrLost means that the device was reset. The context's objects are gone, and only a new context can work.
	ErrLost = errors.New("the GPU was reset")
)

// profile is a kind of core context. Only a robust one is sure to report a reset.
type profile struct {
	major, minor int
	robust       bool
}

// profiles are those to ask for, best first: see Info.Compute.
var profiles = []profile{{4, 4, true}, {4, 4, false}, {3, 3, true}, {3, 3, false}}

// loadFunctions fills go-gl's table, which all contexts share. One must be current.
var loadFunctions = sync.OnceValue(gl.Init)

// Context is a core-profile context, of version 3.3 or later, with no default
// framebuffer. Its methods are safe for concurrent use.
type Context struct {
	info    Info
	calls   chan func()
	closing chan struct{}
	closed  chan struct{}
	once    sync.Once

	lost bool // Only the context's thread touches this.
}

// Open makes a context on the device that UNROLL_GPU names, or else on a hardware device if there is one.
func Open() (*Context, error) {
	c := &Context{calls: make(chan func()), closing: make(chan struct{}), closed: make(chan struct{})}
	opened := make(chan error)
	go c.serve(opened)
	if err := <-opened; err != nil {
		return nil, err
	}
	return c, nil
}

func (c *Context) serve(opened chan<- error) {
	defer close(c.closed)
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	info, release, err := makeCurrent(openers(), os.Getenv(choiceVariable))
	c.info = info
	opened <- err
	if err != nil {
		return
	}
	defer release()
	var call func() // It is nil once the context is closing.
	receive := func() {
		select {
		case call = <-c.calls:
		case <-c.closing:
			call = nil
		}
	}
	for await(receive); call != nil; await(receive) {
		call()
	}
}

// Do runs f on the context's thread and waits for it. A panic in f, or an
// OpenGL error that it leaves, becomes the error. After one ErrLost, every call
// returns it. Callers take turns, so f must not call Do or Close.
func (c *Context) Do(f func() error) error {
	result := make(chan error, 1)
	select {
	case c.calls <- func() { result <- c.unlessLost(f) }:
		return <-result
	case <-c.closing:
		return ErrClosed
	}
}

// Info describes the device.
func (c *Context) Info() Info { return c.info }

// Close waits for the call in progress, then frees the context and all its objects.
func (c *Context) Close() {
	c.once.Do(func() { close(c.closing) })
	<-c.closed
}

func (c *Context) unlessLost(f func() error) error {
	if !c.lost {
		err := guarded(f)
		if c.lost = errors.Is(err, ErrLost) || wasReset(c.info); !c.lost {
			return err
		}
	}
	return ErrLost
}

func guarded(f func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
		if pending := takeError(); err == nil {
			err = pending
		}
	}()
	return f()
}

// takeError clears OpenGL's error flags and returns the first.
func takeError() error {
	first := gl.GetError()
	// There is a flag for each of eight kinds, and a lost context may never clear its own.
	for i, code := 0, first; i < 8 && code != gl.NO_ERROR; i++ {
		code = gl.GetError()
	}
	switch first {
	case gl.NO_ERROR:
		return nil
	case gl.OUT_OF_MEMORY:
		return ErrOutOfMemory
	case gl.CONTEXT_LOST:
		return ErrLost
	default:
		return fmt.Errorf("OpenGL error %#04x", first)
	}
}
