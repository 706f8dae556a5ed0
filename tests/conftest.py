from tests.servers import mariadb_server, mariadb_url, postgres_server, postgres_url
from tests.service import service, shop

__all__ = ["mariadb_server", "mariadb_url", "postgres_server", "postgres_url", "service", "shop"]
