package cli

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/spf13/cobra"
)

func (p *program) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "doctor",
		Short:   "List the OpenGL devices, and show the back end that would be used, and why",
		Example: "  unroll doctor",
		Args:    noArguments,
		RunE: func(*cobra.Command, []string) error {
			window := "included"
			if p.Window == nil {
				window = "not in this build"
			}
			_, err := fmt.Fprintf(p.stdout, "Version   %s (%s, %s/%s)\nCPU       %d threads\nWindow    %s\nOpenGL    %s\nBack end  %s\n",
				buildVersion(), runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0), window,
				strings.Join(p.describeDevices(), "\n          "), p.describeBackend())
			return err
		},
	}
}

// describeDevices returns a line for each device that can draw, numbered if there is a choice.
func (p *program) describeDevices() []string {
	devices, used, err := p.listGPUs()
	switch {
	case len(devices) == 0:
		return []string{"no usable device: " + err.Error()}
	case len(devices) == 1 && err == nil:
		return devices
	}
	for i, device := range devices {
		devices[i] = fmt.Sprintf("%d: %s", i+1, device)
	}
	if err != nil {
		return append(devices, err.Error())
	}
	devices[used] += " (in use; --gpu picks another)"
	return devices
}

func (p *program) describeBackend() string {
	gpu, err := p.openGPU()
	if err != nil {
		return "cpu, because " + err.Error()
	}
	defer gpu.Close()
	if gpu.Software() {
		return "cpu, because the device is a software rasteriser, which is slower; --backend gpu still runs the shaders on it"
	}
	return "gpu in the window, and in commands whose data is large enough to repay opening the device; otherwise cpu"
}

var errNoOpenGL = errors.New("this build of unroll was made without cgo, and so without GPU support")

func (p *program) listGPUs() (descriptions []string, used int, err error) {
	if p.ListGPUs == nil {
		return nil, -1, errNoOpenGL
	}
	return p.ListGPUs()
}

// chooseGPU makes a device the choice of both the renderer and the back end. A
// choice that names none is refused here, since work would quietly go to the CPU.
func (p *program) chooseGPU(choice string) error {
	if err := os.Setenv("UNROLL_GPU", choice); err != nil {
		return err
	}
	_, _, err := p.listGPUs()
	return err
}
