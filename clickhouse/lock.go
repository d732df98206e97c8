package clickhouse

import (
	"context"
	"errors"
	"log/slog"
	"time"

	ch "github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"caravan/internal/base/wait"
)

// The lock lets one command at a time change the definitions or build derived tables, on any number of machines.
// ClickHouse runs only one query with a given id, so the lock is an insert that is kept open. It ends with its connection, however
// its command ends, and it lapses if the command stalls. No number depends on it: builds that overlap all the same only waste time.
const (
	queryIsRunning = 216

	lockLapse = 15 * time.Second
	lockBeat  = 3 * time.Second
)

var errLocked = errors.New("another command is refreshing the store")

// tryLock returns errLocked if the lock is held.
func (s *Store) tryLock(ctx context.Context) (unlock func(), err error) {
	held := ch.Context(context.WithoutCancel(ctx),
		ch.WithQueryID("caravan holds the lock of "+s.config.Database), ch.WithSettings(ch.Settings{"receive_timeout": int(lockLapse.Seconds())}))
	var open driver.Batch
	err = s.retry(ctx, func() (err error) {
		open, err = s.conn.PrepareBatch(held, "INSERT INTO lock (beat)")
		return err
	})
	if exceptionCode(err) == queryIsRunning {
		return nil, errLocked
	} else if err != nil {
		return nil, err
	}
	beating, stop := context.WithCancel(ctx)
	released := make(chan struct{})
	go func() {
		defer close(released)
		defer open.Close()
		for wait.Sleep(beating, lockBeat) == nil {
			if open.Append(uint8(0)) != nil || open.Flush() != nil {
				return
			}
		}
	}()
	return func() {
		stop()
		<-released
	}, nil
}

// lock waits for the lock.
func (s *Store) lock(ctx context.Context) (unlock func(), err error) {
	notice := time.AfterFunc(5*time.Second, func() { slog.Info("waiting for another command to refresh the derived tables") })
	defer notice.Stop()
	for {
		if unlock, err = s.tryLock(ctx); !errors.Is(err, errLocked) {
			return unlock, err
		}
		if err := wait.Sleep(ctx, 50*time.Millisecond); err != nil {
			return nil, err
		}
	}
}
