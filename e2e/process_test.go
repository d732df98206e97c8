package e2e

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"time"

	"caravan/internal/testenv"
)

// process is a running command.
type process struct {
	*site
	cmd         *exec.Cmd
	out, errOut lockedBuffer
	done        chan struct{}
}

type lockedBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}

func (s *site) spawn(stdin io.Reader, program string, args ...string) *process {
	s.Helper()
	p := &process{site: s, cmd: exec.Command(program, args...), done: make(chan struct{})}
	p.cmd.Dir, p.cmd.Env, p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = s.dir, s.env, stdin, &p.out, &p.errOut
	p.cmd.WaitDelay = time.Second
	testenv.Must(s, p.cmd.Start())
	go func() {
		defer close(p.done)
		_ = p.cmd.Wait() // The exit status is read from its state.
	}()
	s.Cleanup(func() { p.signal(syscall.SIGKILL) })
	return p
}

func (s *site) start(args ...string) *process { return s.spawn(nil, binary, args...) }

func (p *process) running() bool {
	select {
	case <-p.done:
		return false
	default:
		return true
	}
}

// wait returns the exit status.
func (p *process) wait() int {
	p.Helper()
	select {
	case <-p.done:
	case <-time.After(max(giveUp, p.patience)):
		_ = p.cmd.Process.Signal(syscall.SIGQUIT)
		time.Sleep(time.Second)
		p.Fatalf("%q hangs:\n%s", p.cmd.Args[1:], &p.errOut)
	}
	return p.cmd.ProcessState.ExitCode()
}

func (p *process) signal(signal syscall.Signal) int {
	_ = p.cmd.Process.Signal(signal) // It may have ended already.
	return p.wait()
}

// pause returns once the process has stopped. Until one of its threads takes the signal, the others run on.
func (p *process) pause() {
	p.Helper()
	testenv.Must(p, p.cmd.Process.Signal(syscall.SIGSTOP))
	p.until("it has stopped", func() bool {
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", p.cmd.Process.Pid))
		return err != nil || bytes.Contains(stat, []byte(") T ")) // Only Linux has the file.
	})
}

func (p *process) resume() {
	p.Helper()
	if p.cmd.Process.Signal(syscall.SIGCONT) != nil {
		p.wait()
		p.Fatalf("%q was paused, and yet ended with %s:\n%s", p.cmd.Args[1:], p.cmd.ProcessState, &p.errOut)
	}
}

func (p *process) succeeds() string {
	p.Helper()
	if status := p.wait(); status != 0 {
		p.Fatalf("%q exited with %d:\n%s%s", p.cmd.Args[1:], status, &p.out, &p.errOut)
	}
	return p.out.String()
}

func (s *site) run(args ...string) string {
	s.Helper()
	return s.start(args...).succeeds()
}

// fails checks that a command fails with a message that has want in it.
func (s *site) fails(want string, args ...string) {
	s.Helper()
	p := s.start(args...)
	if status := p.wait(); status != 1 || !strings.Contains(p.errOut.String(), want) {
		s.Errorf("%q exited with %d, want 1 and %q:\n%s", args, status, want, &p.errOut)
	}
}

func (s *site) says(want string, args ...string) {
	s.Helper()
	if got := s.run(args...); !strings.Contains(got, want) {
		s.Errorf("%q printed no %q:\n%s", args, want, got)
	}
}

// pipe is a real one, so that a command's exit does not wait for its input to end.
func (s *site) pipe() (read, write *os.File) {
	read, write, err := os.Pipe()
	testenv.Must(s, err)
	testenv.Must(s, write.SetDeadline(time.Now().Add(giveUp)))
	s.Cleanup(func() { read.Close() })
	return read, write
}

// printed waits for a process to print a match, and returns its first group.
func (p *process) printed(pattern string) (group string) {
	p.until("it prints "+pattern, func() bool {
		ended := !p.running()
		match := regexp.MustCompile(pattern).FindStringSubmatch(p.out.String() + p.errOut.String())
		if match != nil {
			group = match[1]
		} else if ended {
			p.Fatalf("%q ended:\n%s", p.cmd.Args[1:], &p.errOut)
		}
		return match != nil
	})
	return group
}
