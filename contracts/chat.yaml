description: >
  This command may end with SQL delivered, with a job operation requested, or with a plain answer.
  Whenever the user wants SQL, deliver it: SQL that is only shown in a message is sent back.
outcomes: [delivered, answered, operated]
statements: [create_table, create_index, comment, truncate]
settings:
  - hive.exec.dynamic.partition
  - hive.exec.dynamic.partition.mode
  - hive.exec.max.dynamic.partitions
  - hive.exec.max.dynamic.partitions.pernode
  - spark.sql.sources.partitionOverwriteMode
never_acknowledge: [unwritten_columns]
prefetch_tokens: 8000
budget: {model_calls: 24, tokens: 600000, seconds: 1800, cost: 20, context_tokens: 64000, refused_claims: 4}
