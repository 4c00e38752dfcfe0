package cli

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"
)

func (p *program) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "doctor",
		Short:   "Show the OpenGL device, the back end that would be used, and why",
		Example: "  unroll doctor",
		Args:    noArguments,
		RunE: func(*cobra.Command, []string) error {
			window := "included"
			if p.Window == nil {
				window = "not in this build"
			}
			device, backend := p.examineGPU()
			_, err := fmt.Fprintf(p.stdout, "Version   %s (%s, %s/%s)\nCPU       %d threads\nWindow    %s\nOpenGL    %s\nBack end  %s\n",
				buildVersion(), runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0), window, device, backend)
			return err
		},
	}
}

func (p *program) examineGPU() (device, backend string) {
	gpu, err := p.openGPU()
	if err != nil {
		return "no usable device: " + err.Error(), "cpu, because there is no device for compute shaders"
	}
	defer gpu.Close()
	if gpu.Software() {
		return gpu.Description(), "cpu, because the device is a software rasteriser, which is slower; --backend gpu still runs the shaders on it"
	}
	return gpu.Description(), "gpu in the window, and in commands whose data is large enough to repay opening the device; otherwise cpu"
}
