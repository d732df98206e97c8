<clickhouse>
  <users_config>users.xml</users_config>
  <mark_cache_size>67108864</mark_cache_size>
  <!-- Each busy thread keeps three files of /proc open, and these pools would start up to 128 threads, one for each part. -->
  <max_parts_cleaning_thread_pool_size>2</max_parts_cleaning_thread_pool_size>
  <max_active_parts_loading_thread_pool_size>4</max_active_parts_loading_thread_pool_size>
  <max_outdated_parts_loading_thread_pool_size>2</max_outdated_parts_loading_thread_pool_size>
  <max_unexpected_parts_loading_thread_pool_size>2</max_unexpected_parts_loading_thread_pool_size>
  <max_prefixes_deserialization_thread_pool_size>4</max_prefixes_deserialization_thread_pool_size>
  <!-- A merge has all its parts open. block_counts merges no fewer than 40. -->
  <merge_tree><max_parts_to_merge_at_once>48</max_parts_to_merge_at_once></merge_tree>
</clickhouse>
