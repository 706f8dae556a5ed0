from tests.servers import mariadb_server, mariadb_url, mysql_server, mysql_url, postgres_server, postgres_url
from tests.service import log_file, service, shop

__all__ = [
    "log_file",
    "mariadb_server",
    "mariadb_url",
    "mysql_server",
    "mysql_url",
    "postgres_server",
    "postgres_url",
    "service",
    "shop",
]
