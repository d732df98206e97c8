package services

import (
	"context"
	"log/slog"

	"caravan/clickhouse"
	"caravan/internal/probe"
)

// Finish ends a command. If it has written to the store, the derived tables are brought up to date for whoever reads next.
func (s *Services) Finish(ctx context.Context) error {
	if s.writer == nil || !s.writer.HasWritten() || ctx.Err() != nil {
		return nil
	}
	return s.Refresh(ctx)
}

// Refresh brings the derived tables up to date, and warns of what is missing from them.
func (s *Services) Refresh(ctx context.Context) error {
	if err := s.writer.Refresh(ctx); err != nil {
		return err
	}
	return s.warnOfFaults(ctx)
}

// RefreshFor is Refresh for only the tables that a query may read.
func (s *Services) RefreshFor(ctx context.Context, query string) error {
	if clickhouse.ReadsPrompts(query) {
		if err := probe.RenderEarlier(ctx, s.writer); err != nil {
			return err
		}
	}
	if err := s.writer.RefreshFor(ctx, query); err != nil || !clickhouse.ReadsDerivedTables(query) {
		return err
	}
	return s.warnOfFaults(ctx)
}

func (s *Services) warnOfFaults(ctx context.Context) error {
	faults, err := s.writer.Faults(ctx)
	if len(faults) > 0 {
		s.warned.Do(func() {
			slog.Warn("the analyses lack something; `caravan status` lists all that they do", "cause", faults[0].Error)
		})
	}
	return err
}

// KeepFresh refreshes in the background until stop is called.
// A command that runs for long does so for the clients that read ClickHouse by themselves.
func (s *Services) KeepFresh(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		if err := probe.RenderEarlier(ctx, s.writer); err != nil && ctx.Err() == nil {
			slog.Warn("could not render the prompts of earlier answers", "cause", err)
		}
		s.writer.KeepFresh(ctx)
	}()
	return func() {
		cancel()
		<-stopped
	}
}
