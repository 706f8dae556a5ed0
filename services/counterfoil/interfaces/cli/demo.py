"""`counterfoil demo`."""

from typing import Annotated, Literal

import typer


def demo(
    scenario: Literal["delivery"] = "delivery",
    once: Annotated[bool, typer.Option("--once", help="Stop at the end instead of serving on.")] = False,
) -> None:
    """Play the worked example in a fresh home, which is kept."""
    from counterfoil.interfaces.demo.delivery import play

    play(keep_serving=not once)
