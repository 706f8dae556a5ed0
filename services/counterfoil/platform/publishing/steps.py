"""The steps of each action. The preview shows them, the approval covers them, and the executor follows them."""

from datetime import date

from counterfoil.platform.publishing.models import Action, Step


def steps_for(
    action: Action, job: str | None, scheduler: str, what: str, bizdate: date | None, to: date | None
) -> tuple[Step, ...]:
    """`what` names the revision."""
    follow = Step(kind="follow", description="Wait for the run, and read back how it ended")
    pause = Step(kind="pause", description=f"Pause {job} on {scheduler}, and read it back")
    days = f"For each day from {bizdate} to {to}, in order and until a run fails"
    steps: dict[Action, tuple[Step, ...]] = {
        "create": (Step(kind="publish", description=f"Put {what} on {scheduler} as {job}, paused, and read it back"),),
        "overwrite": (Step(kind="publish", description=f"Replace {job} on {scheduler} by {what}, and read it back"),),
        "start": (Step(kind="start", description=f"Start {job} on {scheduler} from its next tick, and read it back"),),
        "stop": (pause,),
        "retire": (pause, Step(kind="remove", description=f"Remove {job} from {scheduler}, and keep its history")),
        "run": (Step(kind="trigger", description=f"Run {job} ({what}) once on {scheduler}, for {bizdate}"), follow),
        "backfill": (Step(kind="backfill", description=f"{days}, run {job} ({what}) on {scheduler}"),),
        "apply": (
            Step(kind="trigger", description=f"Run the defining statements of {what} on the warehouse"),
            follow,
            Step(kind="trust", description="Trust the tables that it created"),
        ),
    }
    return steps[action]
