"""The `logic` level: SQL that is legal and probably wrong. Start at `judge.judge_logic`."""
