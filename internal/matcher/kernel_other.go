//go:build !amd64

package matcher

func nativeKernels() []kernel { return nil }
