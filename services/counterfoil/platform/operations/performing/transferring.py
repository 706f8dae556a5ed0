"""Give a job another owner. This changes only the store, so it commits with the record that its step is done."""

from counterfoil.platform.accounts.authenticator import Authenticator
from counterfoil.platform.accounts.owners import Owners
from counterfoil.platform.jobs.reading import stored_job
from counterfoil.platform.jobs.tables import jobs
from counterfoil.platform.operations.permissions import may_run
from counterfoil.platform.operations.steps import Transfer
from counterfoil.platform.store.database import Db


def record_transfer(db: Db, authenticator: Authenticator, step: Transfer) -> None:
    job, owners = stored_job(db, step.subject.name, lock=True), Owners(db, authenticator)
    owner = owners.named(step.owner, job.owner)
    person = owners.acting_for(owner, may_run(db, job))
    transferred = jobs.update().filter_by(name=job.name)
    db.execute(transferred.values(owner=person.name, owner_role=owner.role, owning_group=owner.group))
