//go:build !linux

package embedded

// IsConfined reports whether the engine can be kept to its own folder on this system.
func IsConfined() bool { return false }

func confine(_, _ []string) error { return nil }
