"""The generated file's own code, run as Airflow would run it, but without Airflow."""

import json
from dataclasses import dataclass, field
from types import SimpleNamespace

from counterfoil.connectors.schedulers.airflow import dag_file, runtime


class Variables(dict):
    def get(self, key, default):
        return super().get(key, default)

    def set(self, key, value):
        self[key] = value


@dataclass
class Task:
    source: str
    connect: object
    variables: Variables = field(default_factory=Variables)

    @classmethod
    def started(cls, definition, connect, at):
        source = runtime.START_LINE.sub(f"START = '{at}'\n", dag_file.generate(definition, "shop_conn"))
        progress = {dag_file.slug(definition.name) + runtime.PROGRESS: f'{{"until": "{at}"}}'}
        return cls(source, connect, Variables(progress))

    def run(self, tick=None, conf=None, try_number=1):
        """Returns its XComs."""
        file, xcoms = {}, {}
        exec(self.source.rpartition("scheduled, on_request =")[0], file)
        run = SimpleNamespace(run_type="scheduled" if tick else "manual", run_after=tick, start_date=tick, conf=conf)
        instance = SimpleNamespace(try_number=try_number, xcom_push=xcoms.__setitem__)
        arguments = file["JOB"], file["SQL"], file["START"], self.source
        file["run_task"](*arguments, run, instance, self.variables, self.connect)
        assert json.loads(json.dumps(xcoms)) == xcoms, "Airflow keeps only plain JSON as it is"
        return xcoms
