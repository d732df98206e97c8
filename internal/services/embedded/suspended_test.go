package embedded

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"caravan/internal/testenv"
)

// busyCommand is the variable that makes the test binary a command that uses a data folder's broker over and over.
const busyCommand = "EMBEDDED_TEST_BUSY_ON"

// comeAndGo prints a dot for each use. It ends with the test, which then no longer reads them.
func comeAndGo(data string) {
	for {
		s, err := Broker(context.Background(), data)
		if err != nil {
			fail(err)
		}
		s.Close()
		fmt.Print(".")
	}
}

func TestASuspendedCommandHoldsUpNoOther(t *testing.T) {
	data := t.TempDir()
	first, err := Broker(t.Context(), data)
	testenv.Must(t, err)
	defer first.Close()

	busy := exec.Command(os.Args[0])
	busy.Env, busy.Stderr = append(os.Environ(), busyCommand+"="+data), os.Stderr
	dots, err := busy.StdoutPipe()
	testenv.Must(t, err)
	testenv.Must(t, busy.Start())
	defer func() {
		testenv.Must(t, busy.Process.Kill())
		_ = busy.Wait() // It says only that it was killed.
	}()

	for round := range 100 {
		_, err := dots.Read(make([]byte, 4096))
		testenv.Must(t, err)
		time.Sleep(time.Duration(round) * 20 * time.Microsecond) // So that it stops at another step each time.
		testenv.Must(t, busy.Process.Signal(syscall.SIGSTOP))

		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		other, err := Broker(ctx, data)
		cancel()
		if err != nil {
			t.Fatalf("in round %d: %v", round, err)
		}
		other.Close()
		testenv.Must(t, busy.Process.Signal(syscall.SIGCONT))
	}
}
