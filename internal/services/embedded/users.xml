<clickhouse>
  <profiles>
    <default>
      <max_threads>%d</max_threads>
      <!-- A query reads on its own threads, rather than on a pool that would open files of its own. -->
      <local_filesystem_read_method>pread</local_filesystem_read_method>
      <!-- The analyzer has already dropped the columns that a query does not use. This second search takes a tenth or more of a large view's time. -->
      <query_plan_remove_unused_columns>0</query_plan_remove_unused_columns>
    </default>
    <reader><profile>default</profile><readonly>2</readonly></reader>
  </profiles>
  <quotas><default/></quotas>
  <users>
    <!-- The launcher logs in as this user, with no password, so it may read nothing. -->
    <default>
      <no_password/>
      <networks><ip>127.0.0.1</ip></networks>
      <grants><query>GRANT SYSTEM LISTEN ON *.*</query></grants>
    </default>
    <caravan>
      <password_sha256_hex>%x</password_sha256_hex>
      <networks><ip>127.0.0.1</ip></networks>
    </caravan>
    <reader>
      <password_sha256_hex>%x</password_sha256_hex>
      <networks><ip>127.0.0.1</ip></networks>
      <profile>reader</profile>
      <grants><query>GRANT SELECT ON *.*</query></grants>
    </reader>
  </users>
</clickhouse>
