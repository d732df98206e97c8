package embedded

import (
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"caravan/internal/base/digest"

	"github.com/ebitengine/purego"
	"golang.org/x/time/rate"
)

var (
	//go:embed engine.xml
	engineConfig []byte
	//go:embed users.xml
	usersTemplate string
)

const (
	engineFolder   = "db"
	filesFolder    = "files" // The one place where SQL's file() can read and write.
	enginePortFile = filesFolder + "/engine-port"
)

// engineReads is all that the engine may read beyond its two folders: its settings, and what it takes to know the machine, the time and other hosts.
var engineReads = []string{
	"engine.xml", "users.xml", "/proc/self", "/proc/cpuinfo", "/proc/meminfo", "/proc/sys", "/sys", "/dev/urandom",
	"/etc/localtime", "/usr/share/zoneinfo",
	"/etc/hosts", "/etc/resolv.conf", "/etc/nsswitch.conf", "/etc/ssl/certs", "/usr/share/ca-certificates",
}

// The last statement blocks for good, which keeps the listener open.
const engineScript = `SYSTEM START LISTEN TCP;
SELECT getServerPort('tcp_port') INTO OUTFILE '` + enginePortFile + `' FORMAT TSV;
SELECT sleepEachRow(3) FROM numbers(10000000000) SETTINGS max_block_size = 1 FORMAT Null`

// ReaderPassword is that of Reader, which tells nothing of User's.
func ReaderPassword(password string) string { return digest.Of(Reader, password) }

// queryThreads is 0, for one a core, unless the limit on open files is too low for that many.
func queryThreads() uint64 {
	const filesPerThread = 64 // Its own and its columns', with a few queries at once.
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit); err != nil || limit.Cur/filesPerThread >= uint64(runtime.NumCPU()) {
		return 0
	}
	return max(1, limit.Cur/filesPerThread)
}

// serveEngine runs libchdb's `clickhouse local` as a server.
func serveEngine(library, password string) error {
	if err := os.WriteFile("engine.xml", engineConfig, 0o600); err != nil {
		return err
	}
	users := fmt.Appendf(nil, usersTemplate, queryThreads(), sha256.Sum256([]byte(password)), sha256.Sum256([]byte(ReaderPassword(password))))
	if err := os.WriteFile(readerPasswordFile, []byte(ReaderPassword(password)), 0o600); err != nil {
		return err
	}
	if err := os.WriteFile("users.xml", users, 0o600); err != nil {
		return err
	}
	handle, err := purego.Dlopen(library, purego.RTLD_NOW|purego.RTLD_GLOBAL)
	if err != nil {
		return fmt.Errorf("loading the ClickHouse engine: %w", err)
	}
	var (
		setSignalHandlers func(enabled int32)
		commandLine       func(argc int32, argv **byte) uintptr
	)
	for name, function := range map[string]any{
		"chdb_set_signal_handlers_enabled": &setSignalHandlers,
		"chdb_query_cmdline":               &commandLine,
	} {
		symbol, err := purego.Dlsym(handle, name)
		if err != nil {
			return fmt.Errorf("%s is not a libchdb that caravan can use: %w", library, err)
		}
		purego.RegisterFunc(function, symbol)
	}

	folder, err := filepath.Abs(engineFolder) // Some of ClickHouse would resolve a relative path twice.
	if err != nil {
		return err
	}
	var argv []*byte
	for _, arg := range []string{
		"clickhouse", "--config-file=engine.xml", "--path=" + folder,
		"--listen_host=" + loopback, "--tcp_port=0", "--http_port=0", "--query=" + engineScript,
	} {
		argv = append(argv, &append([]byte(arg), 0)[0])
	}
	argv = append(argv, nil)
	if err := errors.Join(os.MkdirAll(engineFolder, 0o700), os.MkdirAll(filesFolder, 0o700), os.RemoveAll(enginePortFile)); err != nil {
		return err
	}
	listener, err := listen()
	if err != nil {
		return err
	}
	go func() {
		for ; readAddress(enginePortFile) == ""; time.Sleep(pollInterval) {
			continue
		}
		if err := announce(listener); err != nil {
			fail(err)
		}
		gate{readAddress(enginePortFile), password, &rate.Sometimes{Interval: complaintInterval}}.serve(listener)
	}()
	if err := confine([]string{engineFolder, filesFolder, os.DevNull}, engineReads); err != nil {
		return fmt.Errorf("keeping the engine to its folder: %w", err)
	}
	setSignalHandlers(0) // Otherwise ClickHouse replaces the Go runtime's.
	commandLine(int32(len(argv)-1), &argv[0])
	runtime.KeepAlive(argv)
	return errors.New("ClickHouse stopped")
}
