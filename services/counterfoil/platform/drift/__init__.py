"""What a changed definition does to jobs: found afterwards, or asked beforehand."""
