package embedded

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"syscall"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"

	"caravan/internal/base/filelock"
	"caravan/internal/base/wait"
)

// A service is given up on after so many greetings in a row without an answer. They are counted,
// and not timed as a whole, so that a machine which wakes from sleep does not find it overdue.
const greetings = 5

var (
	watchInterval = 2 * time.Second
	// Neither service queues a greeting behind its work, so even a busy one answers in far less.
	greetingTimeout = 5 * time.Second
)

// greeting returns the first bytes of the service's protocol. An answer to them has passed through the part that does the work.
func (s *Service) greeting() []byte {
	if s.name == brokerName {
		return kmsg.NewRequestFormatter().AppendRequest(nil, kmsg.NewPtrApiVersionsRequest(), 0)
	}
	return hello{"system", User, s.Password}.packet()
}

// greet takes the whole of greetingTimeout to fail, since a service that turns clients away may be short of files only for a moment.
func (s *Service) greet(ctx context.Context, address string) error {
	ctx, cancel := context.WithTimeout(ctx, greetingTimeout)
	defer cancel()
	for {
		err := exchange(ctx, address, s.greeting())
		if err == nil || s.listensOn() != address || wait.Sleep(ctx, greetingTimeout/50) != nil {
			return err
		}
	}
}

func exchange(ctx context.Context, address string, request []byte) error {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now()) })()
	if _, err := conn.Write(request); err != nil {
		return err
	}
	_, err = conn.Read(make([]byte, 4096))
	return err
}

// awaitAnswer returns once the service answers. One that lives but does not is ended, and started again.
func (s *Service) awaitAnswer(ctx context.Context) error {
	address, err := s.Address(ctx)
	if err != nil {
		return err
	}
	var silence error
	for range greetings {
		if silence = s.greet(ctx, address); silence == nil || ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
	if err := s.end(ctx, address, silence); err != nil {
		return err
	}
	_, err = s.Address(ctx)
	return err
}

// end kills the service that listens on address, unless another command has replaced it already. It returns once the service has gone.
func (s *Service) end(ctx context.Context, address string, silence error) error {
	pid, _ := filelock.Claimant(s.path(pidFile)) // This comes first, so that it is never the id of a replacement.
	if s.listensOn() != address {
		return nil
	}
	if pid <= 0 {
		return fmt.Errorf("the embedded %s does not answer, and its process cannot be seen from here: %w", s.name, silence)
	}
	s.report(fmt.Sprintf("stopped serving, and is being killed: no answer for %s (%v)", greetings*greetingTimeout, silence))
	if err := syscall.Kill(pid, syscall.SIGKILL); err != nil && !errors.Is(err, syscall.ESRCH) {
		return fmt.Errorf("ending the embedded %s: %w", s.name, err)
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for s.listensOn() == address {
		if err := wait.Sleep(ctx, pollInterval); err != nil {
			return fmt.Errorf("ending the embedded %s: %w", s.name, err)
		}
	}
	return nil
}

// watch keeps the service serving until ctx ends, and passes on what its clients cannot learn from their errors.
func (s *Service) watch(ctx context.Context) {
	var told string
	for read := s.logSize(); wait.Sleep(ctx, watchInterval) == nil; {
		trouble := errors.Join(s.awaitAnswer(ctx), s.diskFault())
		if ctx.Err() != nil {
			return
		}
		if trouble != nil && trouble.Error() != told {
			slog.Warn("the embedded "+s.name+" is in trouble", "cause", trouble)
		}
		told = fmt.Sprint(trouble)
		size := s.logSize()
		if complaint := s.lastComplaint(read); complaint != "" {
			slog.Warn("the embedded "+s.name+" is in trouble", "cause", complaint)
		}
		read = size
	}
}
