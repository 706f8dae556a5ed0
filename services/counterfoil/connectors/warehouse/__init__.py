"""Writing to a warehouse. Only approved runs come here."""

from counterfoil.connectors.addresses import WRITABLE
from counterfoil.connectors.warehouse.script import RunOptions, ScriptResult, run_script
from counterfoil.connectors.warehouse.transactions import has_transaction

__all__ = ["WRITABLE", "RunOptions", "ScriptResult", "has_transaction", "run_script"]
