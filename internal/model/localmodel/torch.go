package localmodel

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"os/exec"
	"regexp"
	"runtime"

	"caravan/modelserver"
)

// Torch is which build of PyTorch to install.
type Torch struct {
	Build string // "auto", "cpu" or "gpu".
	Index string // A mirror of the CPU build, in place of PyTorch's own index.
}

// isForCPU reports whether the usual build, which on Linux brings 4 GB of NVIDIA's libraries, is not wanted.
func (t Torch) isForCPU() bool {
	if t.Build != "auto" {
		return t.Build == "cpu"
	}
	_, noDriver := os.Stat("/proc/driver/nvidia")
	_, noTool := exec.LookPath("nvidia-smi") // WSL has only this.
	return runtime.GOOS == "linux" && noDriver != nil && noTool != nil
}

var torchPin = regexp.MustCompile(`(?m)^torch==\S+`)

// installForCPU installs the CPU build alone, which then satisfies the requirements. Nothing else is taken from its index.
// Unless that build was asked for by name, an index that does not give it is no error.
func (t Torch) installForCPU(ctx context.Context, e Environment) error {
	requirements, err := modelserver.Files.ReadFile("requirements.txt")
	from := "--torch-backend=cpu"
	if t.Index != "" {
		from = "--default-index=" + t.Index
	}
	if err = cmp.Or(err, e.install(ctx, "installer/requirements.txt")); err == nil {
		err = run(ctx, e.Python, "-m", "uv", "pip", "install", "--quiet", "--no-cache", "--no-config", "--no-deps", "--python", e.Python, from, string(torchPin.Find(requirements))+"+cpu")
	}
	if err != nil && t.Build == "auto" && ctx.Err() == nil {
		slog.Warn("PyTorch's CPU build cannot be had from here, so its usual build is installed, with 4 GB of GPU libraries")
		return nil
	}
	return err
}
