package clickhouse

import (
	"context"
	"fmt"
)

// checkServer refuses a server on which results could be wrong, or the views could not be made.
func (s *Store) checkServer(ctx context.Context) error {
	server, err := selectOne[struct {
		Version    string `ch:"version"`
		Old        uint8  `ch:"old"`
		Cloud      uint8  `ch:"cloud"`
		Replicated string `ch:"replicated"`
	}](ctx, s, `
		SELECT
			version() AS version,
			arrayMap(part -> toUInt32OrZero(part), splitByChar('.', version)) < [25, 8] AS old,
			toUInt8(getSettingOrDefault('cloud_mode', false)) AS cloud,
			ifNull((SELECT any(engine) FROM (
				SELECT engine FROM system.databases WHERE name = currentDatabase()
				UNION ALL SELECT engine FROM system.tables WHERE database = currentDatabase() AND name = 'schema_migrations')
				WHERE match(engine, '^(Replicated|Shared)')), '') AS replicated`)
	const why = "a replica may not yet have what was just written, and exact counts rely on reading that back. Use a single server, or the embedded one"
	switch {
	case err != nil:
		return err
	case server.Old == 1:
		return fmt.Errorf("it is version %s, and caravan needs 25.8 or later", server.Version)
	case server.Cloud == 1:
		return fmt.Errorf("ClickHouse Cloud is not supported: %s", why)
	case server.Replicated != "":
		return fmt.Errorf("the database uses the %s engine, and replicas are not supported: %s", server.Replicated, why)
	}
	return nil
}
