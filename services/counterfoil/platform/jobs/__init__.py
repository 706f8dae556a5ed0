"""Jobs: a revision and its settings, as they were placed on a scheduler. Only an operation changes one."""
