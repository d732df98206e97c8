// Package filelock takes flock(2) locks, which the kernel releases however their
// holder dies. A lock is its open file, so it can be handed to a child process.
package filelock

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"syscall"
	"time"

	"caravan/internal/base/wait"
)

// Mode is how a lock is held.
type Mode int

// The modes.
const (
	Shared    Mode = syscall.LOCK_SH
	Exclusive Mode = syscall.LOCK_EX
)

// Try returns the locked file, or nil if someone else is in the way.
func Try(path string, mode Mode) (*os.File, error) {
	f, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	if err = syscall.Flock(int(f.Fd()), int(mode)|syscall.LOCK_NB); err == nil {
		return f, nil
	}
	f.Close()
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return nil, nil
	}
	return nil, fmt.Errorf("locking %s: %w", path, err)
}

// Wait returns the locked file once nobody is in the way. If that takes long, it tells the user.
func Wait(ctx context.Context, path string, mode Mode) (*os.File, error) {
	notice := time.AfterFunc(10*time.Second, func() {
		slog.Info("waiting for another command; if it is suspended, resume it or end it", "lock", path)
	})
	defer notice.Stop()
	for {
		if f, err := Try(path, mode); f != nil || err != nil {
			return f, err
		}
		if err := wait.Sleep(ctx, 5*time.Millisecond); err != nil {
			return nil, err
		}
	}
}

// Once calls do under an exclusive lock, unless its work is done by then. Work that is done already
// needs no lock, so a command that is suspended holds up others only if it was doing that work.
func Once(ctx context.Context, path string, isDone func() bool, do func() error) error {
	if isDone() {
		return nil
	}
	lock, err := Wait(ctx, path, Exclusive)
	if err != nil {
		return err
	}
	defer lock.Close()
	if isDone() {
		return nil
	}
	return do()
}

// IsFree reports whether the lock could be taken just now.
func IsFree(path string, mode Mode) bool {
	f, _ := Try(path, mode)
	return f != nil && f.Close() == nil
}

// Claim marks a file as this process's for the rest of its life, which must not open the file again.
func Claim(path string) error {
	fd, err := syscall.Open(path, syscall.O_RDWR|syscall.O_CLOEXEC, 0)
	if err == nil {
		err = syscall.FcntlFlock(uintptr(fd), syscall.F_SETLK, &syscall.Flock_t{Type: syscall.F_WRLCK})
	}
	if err != nil {
		return fmt.Errorf("locking %s: %w", path, err)
	}
	return nil
}

// Claimant reports whether a living process has claimed a file, and takes no lock to find out. The kernel gives its id,
// so unlike one that was written down it is never that of another process. It is 0 for a process in another container.
func Claimant(path string) (pid int, isClaimed bool) {
	f, err := os.Open(path)
	if err != nil {
		return 0, false
	}
	defer f.Close()
	lock := syscall.Flock_t{Type: syscall.F_WRLCK}
	if err := syscall.FcntlFlock(f.Fd(), syscall.F_GETLK, &lock); err != nil || lock.Type == syscall.F_UNLCK {
		return 0, false
	}
	return int(lock.Pid), true
}
