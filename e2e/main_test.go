// Package e2e tests the built command, as processes, on the real services.
package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"caravan/internal/services/embedded"
	"caravan/internal/testenv/services"
)

var binary string

func TestMain(m *testing.M) {
	embedded.Main()
	dir, err := os.MkdirTemp("", "caravan-e2e-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "caravan")
	if output, err := exec.Command("go", "build", "-ldflags=-s", "-o", binary, "../cmd/caravan").CombinedOutput(); err != nil {
		panic(string(output))
	}
	services.Main(m)
}

// giveUp is far longer than anything should take. It ends a test that hangs, and measures nothing.
const giveUp = 5 * time.Minute
