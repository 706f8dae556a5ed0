"""Bind what gives a variable its value or defines a temporary function, so that later statements can use them."""

from dataclasses import replace

from sqlglot import exp

from counterfoil.sql.binding.binder import Binder, Declarations, Function
from counterfoil.sql.binding.types import UNKNOWN, written_type
from counterfoil.sql.scripting import function_body, function_name

BARE_VARIABLES = ("bigquery", "spark")
"""Here a variable is written like a column."""


def bind_variables(binder: Binder, declare: exp.Declare) -> None:
    for item in declare.expressions:
        if value := item.args.get("default"):
            binder.bind_query(binder, value, {}, None)
        for name in item.this if binder.dialect in BARE_VARIABLES else ():
            binder.declared.variables.setdefault(name.name.lower(), written_type(item.args.get("kind")))


def bind_function(binder: Binder, create: exp.Create) -> None:
    listed = create.this.expressions if isinstance(create.this, exp.UserDefinedFunction) else None
    if body := function_body(create):
        parameters = {each.name.lower(): written_type(each.args.get("kind")) for each in listed or ()}
        inside = replace(
            binder, declared=Declarations(binder.declared.variables | parameters, binder.declared.functions)
        )
        inside.bind_query(inside, body, {}, None)
    returns = create.find(exp.ReturnsProperty)
    required = sum(not each.find(exp.ColumnConstraint, exp.PropertyEQ) for each in listed or ())
    arguments = None if listed is None else range(required, len(listed) + 1)
    result = written_type(returns.this) if returns else UNKNOWN
    binder.declared.functions[function_name(create)] = Function(result, arguments)
