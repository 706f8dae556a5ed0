from tests.sql.schema.engines import engine  # noqa: F401
