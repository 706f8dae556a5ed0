"""Apache Airflow 3: a generated file for each job, and the REST API for everything else."""
