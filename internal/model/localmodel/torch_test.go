package localmodel

import (
	"archive/zip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"caravan/internal/testenv"
	"caravan/modelserver"
)

// The index is one on loopback, with an empty wheel. pip and uv are the real ones.
func TestTheCPUBuildIsTakenWhereItsIndexAnswers(t *testing.T) {
	testenv.Slow(t)
	requirements, err := modelserver.Files.ReadFile("requirements.txt")
	testenv.Must(t, err)
	pin := string(torchPin.Find(requirements))
	version := strings.TrimPrefix(pin, "torch==") + "+cpu"
	index := http.NewServeMux()
	index.HandleFunc("/cpu/torch/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprintf(w, `<!doctype html><html><a href="/wheels/torch-%s-py3-none-any.whl">torch</a></html>`, version)
	})
	index.HandleFunc("/wheels/", func(w http.ResponseWriter, _ *http.Request) {
		wheel := zip.NewWriter(w)
		defer wheel.Close()
		for name, content := range map[string]string{
			"METADATA": "Metadata-Version: 2.1\nName: torch\nVersion: " + version + "\n", "RECORD": "",
			"WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
		} {
			file, _ := wheel.Create("torch-" + version + ".dist-info/" + name)
			fmt.Fprint(file, content)
		}
	})
	server := httptest.NewServer(index)
	defer server.Close()
	venv := t.TempDir()
	python := filepath.Join(venv, "bin", "python")
	testenv.Must(t, run(t.Context(), testenv.Program(t, "python3"), "-m", "venv", venv))
	env := Environment{Python: python, source: filepath.Join(testenv.Root(), "modelserver")}
	isSatisfied := func() bool { return exec.Command(python, "-m", "pip", "install", "--no-index", pin).Run() == nil }

	testenv.Must(t, Torch{"auto", server.URL + "/nothing"}.installForCPU(t.Context(), env))
	if err := (Torch{"cpu", server.URL + "/nothing"}).installForCPU(t.Context(), env); err == nil || isSatisfied() {
		t.Errorf("an index that lacks the build gave %v", err)
	}
	testenv.Must(t, Torch{"auto", server.URL + "/cpu"}.installForCPU(t.Context(), env))
	if !isSatisfied() {
		t.Error("the requirements would still bring the usual build")
	}
}

func TestAGPUGetsTheUsualBuild(t *testing.T) {
	t.Setenv("PATH", filepath.Dir(testenv.Write(t, t.TempDir(), "nvidia-smi", "")))
	testenv.Must(t, os.Chmod(filepath.Join(os.Getenv("PATH"), "nvidia-smi"), 0o755))
	if (Torch{Build: "auto"}).isForCPU() || (Torch{Build: "gpu"}).isForCPU() || !(Torch{Build: "cpu"}).isForCPU() {
		t.Error("the wrong build was chosen")
	}
}
