"""OpenLineage: tell a lineage service of each run. It only reads the runs, so no fault in it can harm one."""
