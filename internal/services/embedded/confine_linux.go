package embedded

import (
	"errors"
	"fmt"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A ClickHouse server lets SQL reach only the files of one folder. The embedded engine has no such rule, and no grant holds back
// its file() function, so the kernel's Landlock keeps it from the owner's files.

// landlockVersion is 0 on a kernel that has no Landlock, as before Linux 5.13.
func landlockVersion() int {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return 0
	}
	return int(version)
}

// IsConfined reports whether the engine can be kept to its own folder on this system.
// Version 1 of Landlock forbids all renaming between folders, which ClickHouse needs. Version 2 came with Linux 5.19.
func IsConfined() bool { return landlockVersion() >= 2 }

const (
	readFile   = unix.LANDLOCK_ACCESS_FS_READ_FILE
	readFolder = readFile | unix.LANDLOCK_ACCESS_FS_READ_DIR
	allAccess  = unix.LANDLOCK_ACCESS_FS_REFER<<1 - 1 // Every right that version 2 knows.
)

// confine ties the caller to its thread, and keeps that thread and all that it starts to some paths. Those that do not exist are passed over.
// The process's other threads, which serve the gate, stay free.
func confine(writable, readable []string) error {
	if !IsConfined() {
		return nil
	}
	runtime.LockOSThread()
	handled := unix.LandlockRulesetAttr{Handled_access_fs: allAccess}
	rules, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&handled)), unsafe.Sizeof(handled), 0)
	if errno != 0 {
		return errno
	}
	defer unix.Close(int(rules))
	for access, paths := range map[uint64][]string{allAccess: writable, readFolder: readable} {
		for _, path := range paths {
			if err := allow(rules, path, access); err != nil && !errors.Is(err, unix.ENOENT) {
				return fmt.Errorf("%s: %w", path, err)
			}
		}
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, rules, 0, 0); errno != 0 {
		return errno
	}
	return nil
}

func allow(rules uintptr, path string, access uint64) error {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	var info unix.Stat_t
	if err := unix.Fstat(fd, &info); err != nil {
		return err
	}
	if info.Mode&unix.S_IFMT != unix.S_IFDIR {
		access &= readFile | unix.LANDLOCK_ACCESS_FS_WRITE_FILE // The other rights are those of folders.
	}
	rule := unix.LandlockPathBeneathAttr{Allowed_access: access, Parent_fd: int32(fd)}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_ADD_RULE, rules, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule))); errno != 0 {
		return errno
	}
	return nil
}
