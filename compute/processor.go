package compute

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cpu"
)

// Policy says when pairwise work goes to a GPU.
type Policy int

const (
	// Auto takes a hardware GPU for work that is large enough to pay for opening it.
	Auto Policy = iota
	// PreferGPU takes a hardware GPU for all work that it does not slow down.
	PreferGPU
	// CPU never opens a device.
	CPU
	// GPU runs the shaders, even on a software rasteriser, or fails.
	GPU
)

// ParsePolicy returns the policy called auto, cpu or gpu.
func ParsePolicy(name string) (Policy, error) {
	if policy, known := map[string]Policy{"auto": Auto, "cpu": CPU, "gpu": GPU}[name]; known {
		return policy, nil
	}
	return 0, advice.BadOption.Errorf("unknown back end %q; choose auto, cpu or gpu", name)
}

// Device is a back end on a GPU. Package gpu opens one.
type Device interface {
	backend.Backend
	// Description names the hardware.
	Description() string
	// Software says that the shaders run on the CPU after all.
	Software() bool
	Close()
}

// Processor decides where pairwise work runs. Unless its policy is GPU, work
// that fails on the device is done again on the CPU. It is safe for concurrent
// use, and a nil Processor is the CPU.
type Processor struct {
	policy Policy
	open   func() (Device, error)

	once   sync.Once
	device Device // It is nil if unused says why.
	unused error
}

// NewProcessor returns a processor that calls open, which may be nil, when it first wants the device.
func NewProcessor(policy Policy, open func() (Device, error)) *Processor {
	return &Processor{policy: policy, open: open}
}

// acquire returns the device, or the reason for not using one.
func (p *Processor) acquire() (Device, error) {
	if p == nil || p.policy == CPU {
		return nil, errors.New("no GPU was asked for")
	}
	p.once.Do(func() {
		if p.open == nil {
			p.unused = errors.New("this build has no GPU support")
			return
		}
		device, err := p.open()
		switch {
		case err != nil:
			p.unused = err
		case device.Software() && p.policy != GPU:
			p.unused = fmt.Errorf("%s is a software rasteriser, which is slower than the CPU code", device.Description())
			device.Close()
		default:
			p.device = device
		}
	})
	return p.device, p.unused
}

// Describe returns "GPU: " and the device's name, or "CPU: " and the reason.
// It opens the device if the policy allows one.
func (p *Processor) Describe() string {
	device, err := p.acquire()
	if err != nil {
		return "CPU: " + err.Error()
	}
	return "GPU: " + device.Description()
}

// Close releases the device. No work may be running.
func (p *Processor) Close() {
	if p == nil {
		return
	}
	p.once.Do(func() { p.unused = errors.New("the processor is closed") })
	if p.device != nil {
		p.device.Close()
	}
}

// run records where some work was done.
type run struct{ backend, fallback string }

// run calls work with a back end, and again with the CPU if the device failed it.
func (p *Processor) run(ctx context.Context, work func(backend.Backend) error) (run, error) {
	if p == nil || p.policy == CPU {
		return run{backend: "cpu"}, work(cpu.Backend{})
	}
	if p.policy == GPU {
		device, err := p.acquire()
		if err != nil {
			return run{}, advice.DeviceFailed.Errorf("the GPU back end cannot start: %w", err).Try(advice.UseCPU)
		}
		return run{backend: "gpu"}, work(device)
	}
	r := &router{processor: p}
	err := work(r)
	if failure := r.failure.Load(); failure != nil && ctx.Err() == nil {
		return run{backend: "cpu", fallback: (*failure).Error()}, work(cpu.Backend{})
	}
	return run{backend: r.Name()}, err
}

// runOn is Processor.run for work that has a result.
func runOn[T any](ctx context.Context, p *Processor, work func(backend.Backend) (T, error)) (result T, err error) {
	_, err = p.run(ctx, func(b backend.Backend) (err error) {
		result, err = work(b)
		return err
	})
	return result, err
}
