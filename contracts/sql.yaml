description: >
  This command must end with SQL delivered: saved in this attempt, with no failed check and no open risk.
  If it cannot be done from the trusted tables, ask the user. Never deliver a placeholder.
outcomes: [delivered]
statements:
  - create_table
  - alter_table
  - create_view
  - drop_view
  - refresh_view
  - create_index
  - drop_index
  - create_schema
  - comment
  - truncate
settings:
  - hive.exec.dynamic.partition
  - hive.exec.dynamic.partition.mode
  - hive.exec.max.dynamic.partitions
  - hive.exec.max.dynamic.partitions.pernode
  - spark.sql.sources.partitionOverwriteMode
never_acknowledge: [unwritten_columns]
prefetch_tokens: 8000
budget: {model_calls: 24, tokens: 600000, seconds: 1800, cost: 20, context_tokens: 64000, refused_claims: 4}
