// Package embedded runs the broker and ClickHouse on a data folder, each in a
// child process that every command on that folder shares.
//
// Three file locks per service do the supervising, because the kernel releases
// a lock however its holder dies:
//
//	clients.lock  shared by every command; the service exits once it can take it alone
//	service.lock  held by the service for as long as it lives
//	start.lock    held by the one command that is checking on or starting the service
package embedded

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"caravan/internal/filelock"
	"caravan/internal/wait"
)

// User is the account name on both services.
const User = "caravan"

// Reader is the account on ClickHouse that can only query.
const Reader = "reader"

const (
	startTimeout = 2 * time.Minute
	stopTimeout  = 10 * time.Second
	pollInterval = 5 * time.Millisecond
)

// Service is one command's hold on a running service.
type Service struct {
	// Password is the generated password of User.
	Password string

	name     string
	dir      string
	argument string
	hold     *os.File
}

// Broker holds the embedded Kafka broker of a data folder, starting it if need be.
func Broker(ctx context.Context, data string) (*Service, error) {
	return hold(ctx, data, brokerName, "")
}

// ClickHouse holds the embedded ClickHouse of a data folder, starting it from
// the libchdb at library if need be.
func ClickHouse(ctx context.Context, data, library string) (*Service, error) {
	library, err := filepath.Abs(library)
	if err != nil {
		return nil, err
	}
	return hold(ctx, data, engineName, library)
}

func hold(ctx context.Context, data, name, argument string) (*Service, error) {
	dir, err := filepath.Abs(filepath.Join(data, name))
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot use the data folder: %w", err)
	}
	s := &Service{name: name, dir: dir, argument: argument}
	if s.hold, err = filelock.Wait(ctx, s.path(clientsLock), filelock.Shared); err != nil {
		return nil, err
	}
	if s.Password, err = s.password(ctx); err == nil {
		_, err = s.Address(ctx)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Service) path(name string) string { return filepath.Join(s.dir, name) }

func (s *Service) password(ctx context.Context) (string, error) {
	starting, err := filelock.Wait(ctx, s.path(startLock), filelock.Exclusive)
	if err != nil {
		return "", err
	}
	defer starting.Close()
	saved, err := os.ReadFile(s.path(passwordFile))
	if len(saved) > 0 || (err != nil && !errors.Is(err, fs.ErrNotExist)) {
		return string(saved), err
	}
	password := rand.Text()
	return password, os.WriteFile(s.path(passwordFile), []byte(password), 0o600)
}

// Address returns where the service listens. It starts the service again if it has died.
func (s *Service) Address(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	starting, err := filelock.Wait(ctx, s.path(startLock), filelock.Exclusive)
	if err != nil {
		return "", err
	}
	defer starting.Close()

	for started := false; ; {
		vacant, err := filelock.Try(s.path(serviceLock), filelock.Exclusive)
		switch {
		case err != nil:
			return "", err
		case vacant != nil && started:
			vacant.Close()
			return "", fmt.Errorf("the embedded %s did not start: %s", s.name, s.lastWords())
		case vacant != nil:
			if err := s.start(vacant); err != nil {
				return "", fmt.Errorf("starting the embedded %s: %w", s.name, err)
			}
			started = true
		}
		if address := readAddress(s.path(portFile)); address != "" {
			return address, nil
		}
		if err := wait.Sleep(ctx, pollInterval); err != nil {
			return "", fmt.Errorf("waiting for the embedded %s (see %s): %w", s.name, s.path(logFile), err)
		}
	}
}

// start hands the service lock to a new child, so the lock is never free in between.
func (s *Service) start(lock *os.File) error {
	defer lock.Close()
	if err := os.RemoveAll(s.path(portFile)); err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	log, err := os.OpenFile(s.path(logFile), os.O_CREATE|os.O_WRONLY|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	child := exec.Command(self, childMarker, s.name, s.dir, s.argument)
	child.Dir = s.dir
	child.Stdout, child.Stderr = log, log
	child.ExtraFiles = []*os.File{lock}
	// In a session of its own, Ctrl-C on one command leaves it running for the others.
	child.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := child.Start(); err != nil {
		return err
	}
	go child.Wait() //nolint:errcheck // Only reaps it; the lock says whether it lives.
	return nil
}

func (s *Service) lastWords() string {
	log, _ := os.ReadFile(s.path(logFile))
	return strings.TrimSpace(string(log[max(0, len(log)-1000):]))
}

// Dial connects to the service wherever it listens now, whatever address the client remembers.
func (s *Service) Dial(ctx context.Context) (net.Conn, error) {
	address, err := s.Address(ctx)
	if err != nil {
		return nil, err
	}
	return new(net.Dialer).DialContext(ctx, "tcp", address)
}

// Close lets go of the service. The last command waits until it has exited.
func (s *Service) Close() {
	s.hold.Close()
	for deadline := time.Now().Add(stopTimeout); time.Now().Before(deadline); time.Sleep(pollInterval) {
		// A lock that can be shared but not taken alone is held by other commands.
		inUse := !filelock.IsFree(s.path(clientsLock), filelock.Exclusive) && filelock.IsFree(s.path(clientsLock), filelock.Shared)
		if inUse || s.exited() {
			return
		}
	}
}

func (s *Service) exited() bool {
	// Testing the service lock holds it for an instant, which a starting command must not take for a live service.
	starting, _ := filelock.Try(s.path(startLock), filelock.Exclusive)
	if starting == nil {
		return false
	}
	defer starting.Close()
	return filelock.IsFree(s.path(serviceLock), filelock.Exclusive)
}

// PasswordFile returns where Password is kept.
func (s *Service) PasswordFile() string { return s.path(passwordFile) }

// ReaderPasswordFile returns where ClickHouse keeps the password of Reader.
func (s *Service) ReaderPasswordFile() string { return s.path(readerPasswordFile) }
