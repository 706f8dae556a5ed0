"""What `counterfoil check` does around the checks: accepted findings, SARIF, and dbt projects."""
