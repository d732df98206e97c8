<clickhouse>
  <users_config>users.xml</users_config>
  <mark_cache_size>67108864</mark_cache_size>
</clickhouse>
