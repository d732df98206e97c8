// Package filelock takes flock(2) locks, which the kernel releases however their
// holder dies. A lock is its open file, so it can be handed to a child process.
package filelock

import (
	"context"
	"errors"
	"fmt"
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

// Wait returns the locked file once nobody is in the way.
func Wait(ctx context.Context, path string, mode Mode) (*os.File, error) {
	for {
		if f, err := Try(path, mode); f != nil || err != nil {
			return f, err
		}
		if err := wait.Sleep(ctx, 5*time.Millisecond); err != nil {
			return nil, err
		}
	}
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

// Claimant returns the id of the process that has claimed a file, or 0. The kernel
// gives it, so unlike an id that was written down it is never that of another process.
func Claimant(path string) int {
	f, err := os.Open(path)
	if err != nil {
		return 0
	}
	defer f.Close()
	lock := syscall.Flock_t{Type: syscall.F_WRLCK}
	if err := syscall.FcntlFlock(f.Fd(), syscall.F_GETLK, &lock); err != nil || lock.Type == syscall.F_UNLCK {
		return 0
	}
	return int(lock.Pid)
}
