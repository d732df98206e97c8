// Package embedded runs the broker and ClickHouse on a data folder, each in a
// child process that every command on that folder shares.
//
// File locks do the supervising, because the kernel releases a lock however its holder dies:
//
//	clients.lock  shared by every command; the service exits once it can take it alone
//	service.lock  taken by the command that starts the service, and held by the service for as long as it lives
//	pid           claimed by the service, which shows that it lives
//
// A command that finds the service running takes no lock alone, so it holds up no other if it is suspended.
// A service that lives but has stopped answering holds its lock, so each command also greets it now and then.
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
	"regexp"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/google/renameio/v2"

	"caravan/internal/base/filelock"
	"caravan/internal/base/wait"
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

// inherited matches the part of the environment that a service gets. The rest may hold keys, and SQL can read the engine's own.
var inherited = regexp.MustCompile(`^(TZ|TZDIR|TMPDIR|(DY)?LD_LIBRARY_PATH|GO(MAXPROCS|DEBUG|RACE|COVERDIR))=`)

// Service is one command's hold on a running service.
type Service struct {
	// Password is the generated password of User.
	Password string

	name     string
	dir      string
	argument string
	hold     *os.File

	watching     sync.WaitGroup
	stopWatching context.CancelFunc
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
		return nil, fmt.Errorf("cannot use the data folder: %w", err)
	}
	life, stop := context.WithCancel(context.WithoutCancel(ctx))
	s.stopWatching = stop
	if s.Password, err = s.password(ctx); err == nil {
		err = s.awaitAnswer(ctx)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	s.watching.Go(func() { s.watch(life) })
	return s, nil
}

func (s *Service) path(name string) string { return filepath.Join(s.dir, name) }

// password returns the saved one, or else makes one.
func (s *Service) password(ctx context.Context) (password string, err error) {
	path, fresh := s.path(passwordFile), rand.Text()
	var unreadable error
	isSaved := func() bool {
		var saved []byte
		saved, unreadable = os.ReadFile(path)
		password = string(saved)
		// A power cut can leave a file short, or full of zeros. Nothing stored depends on the password.
		return len(saved) >= len(fresh) && !slices.Contains(saved, 0)
	}
	err = filelock.Once(ctx, s.path(passwordLock), isSaved, func() error {
		if unreadable != nil && !errors.Is(unreadable, fs.ErrNotExist) {
			return unreadable
		}
		if s.isAlive() {
			return fmt.Errorf("%s is damaged or gone while the embedded %s runs: stop the other commands on this data folder, and the next makes a new one", path, s.name)
		}
		password = fresh
		return renameio.WriteFile(path, []byte(password), 0o600, renameio.WithTempDir(s.dir))
	})
	if err != nil {
		return "", fmt.Errorf("cannot use the data folder: %w", err)
	}
	return password, nil
}

func (s *Service) isAlive() bool {
	_, isClaimed := filelock.Claimant(s.path(pidFile))
	return isClaimed
}

// listensOn returns "" unless the service is up. One that has died leaves its port file behind.
func (s *Service) listensOn() string {
	if !s.isAlive() {
		return ""
	}
	return readAddress(s.path(portFile))
}

// Address returns where the service listens. It starts the service again if it has died.
func (s *Service) Address(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	var failure <-chan error // Of the service that this call has started, if any.
	for {
		if address := s.listensOn(); address != "" {
			return address, nil
		}
		vacant, err := filelock.Try(s.path(serviceLock), filelock.Exclusive)
		switch {
		case err != nil:
			return "", err
		case vacant != nil && failure != nil:
			vacant.Close()
			return "", fmt.Errorf("the embedded %s did not start: %w", s.name, <-failure)
		case vacant != nil:
			if failure, err = s.start(vacant); err != nil {
				return "", fmt.Errorf("starting the embedded %s: %w", s.name, err)
			}
		}
		if err := wait.Sleep(ctx, pollInterval); err != nil {
			return "", fmt.Errorf("waiting for the embedded %s (see %s): %w", s.name, s.path(logFile), err)
		}
	}
}

// start hands the service lock to a new child, so the lock is never free in between. failure says why, if the child ends.
func (s *Service) start(lock *os.File) (failure <-chan error, err error) {
	defer lock.Close()
	if s.logSize() > longestLog {
		_ = os.Truncate(s.path(logFile), 0)
	}
	if readAddress(s.path(portFile)) != "" { // An orderly end removes it.
		s.report("had died, and is being restarted")
	}
	if err := os.RemoveAll(s.path(portFile)); err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	log, err := s.openLog()
	if err != nil {
		return nil, err
	}
	logged := s.logSize()
	child := exec.Command(self, childMarker, s.name, s.dir, s.argument)
	child.Dir, child.Env = s.dir, slices.DeleteFunc(os.Environ(), func(setting string) bool { return !inherited.MatchString(setting) })
	child.Stdout, child.Stderr = log, log
	child.ExtraFiles = []*os.File{lock}
	// In a session of its own, Ctrl-C on one command leaves it running for the others.
	child.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := child.Start(); err != nil {
		log.Close()
		return nil, err
	}
	ended := make(chan error, 1)
	go func() {
		defer log.Close() // Kept open, since the folder may be gone by the time the child's end is noted.
		status := child.Wait()
		var words error
		if text := s.lastWords(logged); text != "" {
			words = errors.New(text)
		}
		if status != nil {
			s.record(log, "ended: "+status.Error())
		}
		ended <- errors.Join(s.diskFault(), words, fmt.Errorf("its process ended with %s", child.ProcessState))
	}()
	return ended, nil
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
	s.stopWatching()
	s.watching.Wait()
	s.hold.Close()
	for deadline := time.Now().Add(stopTimeout); time.Now().Before(deadline); time.Sleep(pollInterval) {
		// A lock that can be shared but not taken alone is held by other commands.
		inUse := !filelock.IsFree(s.path(clientsLock), filelock.Exclusive) && filelock.IsFree(s.path(clientsLock), filelock.Shared)
		if inUse || filelock.IsFree(s.path(serviceLock), filelock.Exclusive) {
			return
		}
	}
}

// PasswordFile returns where Password is kept.
func (s *Service) PasswordFile() string { return s.path(passwordFile) }

// ReaderPasswordFile returns where ClickHouse keeps the password of Reader.
func (s *Service) ReaderPasswordFile() string { return s.path(readerPasswordFile) }

// FilesFolder returns the folder in which ClickHouse can read and write files for SQL.
func (s *Service) FilesFolder() string { return s.path(filesFolder) }

// KcatFile returns where the broker keeps its login as librdkafka's settings, so that no command line need show the password.
func (s *Service) KcatFile() string { return s.path(kcatFile) }
