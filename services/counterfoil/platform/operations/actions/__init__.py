"""What people can ask for. An action is one module, which turns its request into steps, and one line here."""

from typing import Any

from counterfoil.platform.operations.actions import (
    apply,
    backfill,
    create,
    hold,
    overwrite,
    release,
    reload,
    retire,
    rollback,
    run,
    start,
    stop,
    transfer,
)
from counterfoil.platform.operations.planning import Action

ACTIONS: dict[str, Action[Any]] = {
    action.name: action
    for action in (
        create.ACTION,
        overwrite.ACTION,
        run.ACTION,
        backfill.ACTION,
        reload.ACTION,
        start.ACTION,
        stop.ACTION,
        hold.ACTION,
        rollback.ACTION,
        transfer.ACTION,
        apply.ACTION,
        release.ACTION,
        retire.ACTION,
    )
}
