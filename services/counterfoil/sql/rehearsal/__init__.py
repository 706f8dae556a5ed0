"""The SQL of a rehearsal: a script pointed at private copies of its targets, and queries about its rows."""
