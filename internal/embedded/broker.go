package embedded

import (
	"net"
	"os"
	"runtime"

	"github.com/twmb/franz-go/pkg/kfake"
)

const brokerLog = "topics"

func serveBroker(password string) error {
	// kfake reopens a trimmed log with offsets that start again below its groups'
	// commits, and records would be skipped. Producers republish from ClickHouse.
	if err := os.RemoveAll(brokerLog); err != nil {
		return err
	}
	// The live heap is a few megabytes and every request allocates more than that, so the runtime
	// would keep collecting, handing pages back and faulting them in again. Untouched ballast costs no memory.
	ballast := make([]byte, 128<<20)
	defer runtime.KeepAlive(ballast)
	listener, err := listen()
	if err != nil {
		return err
	}
	_, err = kfake.NewCluster(
		kfake.NumBrokers(1),
		kfake.ListenFn(func(string, string) (net.Listener, error) { return listener, nil }),
		kfake.DataDir(brokerLog),
		kfake.EnableSASL(),
		kfake.Superuser("PLAIN", User, password),
	)
	if err != nil {
		return err
	}
	if err := announce(listener); err != nil {
		return err
	}
	select {}
}
