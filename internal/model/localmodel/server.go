package localmodel

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"sync"
	"syscall"
)

// ErrUnavailable marks a model that cannot be fetched or served.
var ErrUnavailable = errors.New("the model is not available")

const exitUnavailable = 3

// process is a Python child. It exits by itself if we die, because its standard input closes.
type process struct {
	command *exec.Cmd
	output  *bufio.Scanner
	log     lastBytes
}

// lastBytes keeps the end of what is written to it.
type lastBytes struct {
	mu   sync.Mutex
	text string
}

func (l *lastBytes) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.text += string(p)
	l.text = l.text[max(0, len(l.text)-4000):]
	return len(p), nil
}

func (e Environment) start(ctx context.Context, key string, args ...string) (*process, error) {
	// -P keeps a stray module in the working folder from shadowing ours.
	p := &process{command: exec.CommandContext(ctx, e.Python, append([]string{"-P", "-m"}, args...)...)}
	p.command.Env = append(os.Environ(), "PYTHONPATH="+e.source, "CARAVAN_API_KEY="+key, "HF_HUB_DISABLE_PROGRESS_BARS=1")
	// The environment is our own. Without its bytecode, importing torch and transformers takes nearly three times as long.
	p.command.Env = append(p.command.Env, "PYTHONDONTWRITEBYTECODE=")
	p.command.Stderr = &p.log
	p.command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // Ctrl-C is ours to handle.
	if _, err := p.command.StdinPipe(); err != nil {
		return nil, err
	}
	stdout, err := p.command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	p.output = bufio.NewScanner(stdout)
	return p, p.command.Start()
}

// wait returns why the child ended, or nil if it succeeded.
func (p *process) wait() error {
	err := p.command.Wait()
	if err == nil {
		return nil
	}
	if p.command.ProcessState.ExitCode() == exitUnavailable {
		return fmt.Errorf("%w: %s", ErrUnavailable, tail(p.log.text))
	}
	return fmt.Errorf("the model's process ended: %w\n%s", err, tail(p.log.text))
}

// Server is a model being served on loopback, behind a key of its own.
type Server struct {
	URL, Key string
	OnGPU    bool
	// Ended gives the cause if the server ends before Stop is called.
	Ended <-chan error

	stop func()
}

// Serve starts a server for a Hugging Face name or a folder, and waits until it is up.
func (e Environment) Serve(ctx context.Context, model, precision string, trustRemoteCode bool) (*Server, error) {
	slog.Info("loading the model, and downloading it if this is the first time", "model", model)
	life, kill := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, kill)() // Once it is up, calls in flight outlive ctx.
	s := &Server{Key: rand.Text()}
	args := []string{"caravan_models", "--port=0", "--exit-with-stdin"}
	if precision != "" {
		args = append(args, "--precision="+precision)
	}
	if trustRemoteCode {
		args = append(args, "--trust-remote-code")
	}
	p, err := e.start(life, s.Key, append(args, "--", model)...)
	if err != nil {
		kill()
		return nil, err
	}
	for p.output.Scan() {
		var port int
		var device string
		if _, err := fmt.Sscanf(p.output.Text(), "listening %d %s", &port, &device); err != nil {
			continue
		}
		ended, gone := make(chan error, 1), make(chan struct{})
		go func() {
			defer close(gone)
			for p.output.Scan() {
				continue
			}
			if err := p.wait(); life.Err() == nil {
				ended <- errors.Join(errors.New("the model server stopped"), err)
			}
		}()
		s.URL, s.OnGPU, s.Ended = fmt.Sprintf("http://127.0.0.1:%d/v1", port), device != "cpu", ended
		s.stop = func() { kill(); <-gone }
		slog.Info("the model is up", "device", device)
		return s, nil
	}
	defer kill()
	return nil, cmp.Or(p.wait(), errors.New("the model server exited before it listened"))
}

// Stop ends the server and waits for it.
func (s *Server) Stop() { s.stop() }

// Run runs a module to its end, and passes each line of its output on.
func (e Environment) Run(ctx context.Context, onLine func([]byte), module string, args ...string) error {
	p, err := e.start(ctx, "", append([]string{module}, args...)...)
	if err != nil {
		return err
	}
	for p.output.Scan() {
		onLine(p.output.Bytes())
	}
	return p.wait()
}
