"""The catalog of PostgreSQL, which `catalog.sql` prints as DDL."""

from dataclasses import replace
from importlib.resources import files

from counterfoil.connectors.warehouses import reflection
from counterfoil.connectors.warehouses.catalog import CatalogRequest, tables_in
from counterfoil.connectors.warehouses.postgres.session import connect
from counterfoil.sql.tables import Table


def read(request: CatalogRequest) -> tuple[Table, ...]:
    if request.dialect != "postgres":
        address = request.address
        if "+" not in address.drivername:
            address = address.set(drivername="postgresql+psycopg")
        return reflection.read(replace(request, address=address))
    names = None if request.only is None else [table.name.lower() for table in request.only]
    with connect(request.address, "read", request.seconds) as session:
        session.connection.execute("SET LOCAL search_path = ''; SET LOCAL jit = off")
        session.connection.execute("SELECT set_config('counterfoil.only', %s::text[]::text, true)", [names])
        script = session.fetch(files(__package__).joinpath("catalog.sql").read_text(encoding="utf-8"))
    return tables_in([sql for (sql,) in script], "postgres")
