package embedded

import (
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"syscall"
	"time"

	"golang.org/x/time/rate"

	"caravan/internal/base/filelock"
)

const (
	childMarker = "__embedded"
	brokerName  = "broker"
	engineName  = "clickhouse"
	loopback    = "127.0.0.1"

	// Files in a service's folder, which is the child's working directory.
	clientsLock        = "clients.lock"
	serviceLock        = "service.lock"
	passwordLock       = "password.lock"
	passwordFile       = "password"
	readerPasswordFile = "reader-password"
	kcatFile           = "kcat.conf"
	portFile           = "port"
	pidFile            = "pid"
	logFile            = "log"
)

// Main turns the process into a service, never to return, if it was started as
// one. Any program that uses this package calls it first.
func Main() {
	if len(os.Args) != 5 || os.Args[1] != childMarker {
		return
	}
	fail(serve(os.Args[2], os.Args[4]))
}

func fail(err error) {
	fmt.Fprintln(os.Stderr, err)
	os.Exit(1)
}

func listen() (net.Listener, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort(loopback, "0"))
	return &steadyListener{listener, rate.Sometimes{Interval: complaintInterval}}, err
}

// steadyListener waits out a lack of file descriptors. kfake would stop listening for good, and say nothing.
type steadyListener struct {
	net.Listener
	sometimes rate.Sometimes
}

func (l *steadyListener) Accept() (net.Conn, error) {
	for ; ; time.Sleep(pollInterval) {
		conn, err := l.Listener.Accept()
		if err == nil || errors.Is(err, net.ErrClosed) {
			return conn, err
		}
		l.sometimes.Do(func() { note(os.Stderr, err.Error()) })
	}
}

// announce tells clients that the service is up.
func announce(listener net.Listener) error {
	return os.WriteFile(portFile, fmt.Appendln(nil, listener.Addr().(*net.TCPAddr).Port), 0o600)
}

// readAddress returns the address in a port file, or "" until that has been written whole.
func readAddress(path string) string {
	content, _ := os.ReadFile(path)
	if port, whole := strings.CutSuffix(string(content), "\n"); whole {
		return net.JoinHostPort(loopback, port)
	}
	return ""
}

// serve returns only on failure.
func serve(name, argument string) error {
	password, err := os.ReadFile(passwordFile)
	if err != nil {
		return err
	}
	if err := os.WriteFile(pidFile, fmt.Appendln(nil, os.Getpid()), 0o600); err != nil {
		return err
	}
	if err := filelock.Claim(pidFile); err != nil {
		return err
	}
	clients, err := syscall.Open(clientsLock, syscall.O_RDWR, 0)
	if err != nil {
		return err
	}
	go func() {
		for errors.Is(syscall.Flock(clients, syscall.LOCK_EX), syscall.EINTR) {
			continue
		}
		// No orderly shutdown is needed: ClickHouse has every acknowledged row on
		// disk, and the broker's log is thrown away.
		for _, path := range []string{portFile, pidFile, brokerLog} {
			_ = os.RemoveAll(path)
		}
		os.Exit(0)
	}()
	if name == brokerName {
		return serveBroker(string(password))
	}
	return serveEngine(argument, string(password))
}
