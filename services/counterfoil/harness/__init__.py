"""The ReAct loop. It knows no SQL and no database."""
