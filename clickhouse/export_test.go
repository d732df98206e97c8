package clickhouse

import "context"

// RefreshAsIfTheLockHadLapsed refreshes beside any other command that does.
func (s *Store) RefreshAsIfTheLockHadLapsed(ctx context.Context) error {
	return s.refresh(ctx, source().stages, func(context.Context) (func(), error) { return func() {}, nil })
}
