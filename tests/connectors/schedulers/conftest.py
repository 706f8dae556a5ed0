from tests.airflow_server import airflow

__all__ = ["airflow"]
