"""What the approver of a release is shown: the whole at a glance, and each definition and job that changes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from counterfoil.platform.operations.expectations import weakened
from counterfoil.platform.operations.models import Review
from counterfoil.platform.operations.planning import Examined, Planning
from counterfoil.platform.operations.releasing.blocks import Blocks
from counterfoil.platform.operations.review import review_of, seen_from, step_notes
from counterfoil.platform.operations.steps import Publish, RunDays, SetExamples, Start, Step, Terms, Trust

MOST_NAMED = 3


def name_of(examined: Examined) -> str:
    return examined.subject.job or examined.target.revision.name


def with_named_concerns(examined: Examined) -> Examined:
    named = (
        each.model_copy(
            update={"artifact": examined.subject.artifact, "message": f"{name_of(examined)}, {each.message}"}
        )
        for each in examined.concerns
    )
    return replace(examined, concerns=tuple(named))


def release_reviews(
    planning: Planning, terms: Terms, examined: Sequence[Examined]
) -> tuple[Review, list[Review | None]]:
    """The review of the whole, and one for each subject. A job that is only paused or run has none."""
    own_steps = defaultdict[tuple[str | None, str], list[Step]](list)
    for step in terms.steps:
        for subject in step.subjects if isinstance(step, Publish | Start | Trust | SetExamples) else ():
            only_it = step.model_copy(update={"definitions": (subject,)}) if isinstance(step, Trust) else step
            own_steps[subject.job, subject.artifact].append(only_it)
    reviews: list[Review | None] = []
    blocks = Blocks()
    for each in examined:
        steps, review = own_steps[each.subject.job, each.subject.artifact], None
        if steps and each.checked:
            with blocks.about(name_of(each)):
                review = review_of(planning, Terms(action="release", steps=tuple(steps)), [each], (), None)
        # A rehearsal is shown from its report, as far as each reader may see it.
        reviews.append(review and review.model_copy(update={"rehearsal": None, "earlier_rehearsal": None}))
    blocks.raise_any()

    runs = [step for step in terms.steps if isinstance(step, RunDays)]
    with planning.store.read() as db:
        notes = [note for step in runs for note in step_notes(db, planning, step)]
    loosened = [
        f"{name_of(each)}: {line}" for each, it in zip(examined, reviews, strict=True) if it for line in it.weakened
    ]
    names = [name_of(each) for each, review in zip(examined, reviews, strict=True) if review] or [
        *map(name_of, examined)
    ]
    more = f" and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
    whole = Review(
        title=", ".join(names[:MOST_NAMED]) + more or "keys",
        reads=seen_from(terms.source, ((each.subject.source, table) for each in examined for table in each.reads)),
        writes=seen_from(terms.source, ((each.subject.source, table) for each in examined for table in each.writes)),
        weakened=(*loosened, *(line for step in runs for line in weakened(planning.actor, step, {}))),
        statements=terms.statements,
        notes=tuple(notes),
    )
    return whole, reviews
