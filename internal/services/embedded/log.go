package embedded

import (
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"
	"syscall"
	"time"
)

const (
	longestLog = 1 << 20 // Past this, the next start begins it again.

	// complaintInterval is the least time between a service's lines about one fault that goes on.
	complaintInterval = 10 * time.Second
	complaintMark     = " fault: "

	leastRoom = 4 << 20
)

// note writes a fault that the service outlives. The commands that hold it pass the line on.
func note(log io.Writer, fault string) {
	fmt.Fprint(log, time.Now().Format(time.RFC3339), complaintMark, fault, "\n")
}

// openLog keeps the lines of earlier lives, which say why each ended.
func (s *Service) openLog() (*os.File, error) {
	return os.OpenFile(s.path(logFile), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
}

func (s *Service) record(log io.Writer, event string) {
	fmt.Fprintln(log, time.Now().Format(time.RFC3339), "the", s.name, event)
}

// report tells both the log and the user.
func (s *Service) report(event string) {
	if log, err := s.openLog(); err == nil {
		s.record(log, event)
		log.Close()
	}
	slog.Warn("the embedded "+s.name+" "+event, "log", s.path(logFile))
}

func (s *Service) logSize() int64 {
	info, err := os.Stat(s.path(logFile))
	if err != nil {
		return 0
	}
	return info.Size()
}

// lastWords returns the end of what has been logged since an offset.
func (s *Service) lastWords(since int64) string {
	log, err := os.Open(s.path(logFile))
	if err != nil {
		return ""
	}
	defer log.Close()
	words := make([]byte, 1000)
	n, _ := log.ReadAt(words, max(since, s.logSize()-int64(len(words))))
	return strings.TrimSpace(string(words[:n]))
}

func (s *Service) lastComplaint(since int64) (complaint string) {
	for line := range strings.Lines(s.lastWords(since)) {
		if _, fault, ok := strings.Cut(line, complaintMark); ok {
			complaint = strings.TrimSpace(fault)
		}
	}
	return complaint
}

// diskFault reports a full disk, which is the one fault that a service cannot write in its log.
func (s *Service) diskFault() error {
	var disk syscall.Statfs_t
	if syscall.Statfs(s.dir, &disk) == nil && disk.Blocks > 0 && disk.Bavail*uint64(disk.Bsize) < leastRoom {
		return fmt.Errorf("the disk that holds %s is full: %w", s.dir, syscall.ENOSPC)
	}
	return nil
}
