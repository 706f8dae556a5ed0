"""Does a model that answers with the gold SQL score 100%? Whatever it misses is a fault in eval, the guard or a check.

python ops/benchmarks/gold_answers.py FOLDER [OPTIONS OF EVAL]

The model is scripted. It acknowledges any risk, so a risk shows as a claim that was sent back, and an error as a miss.
"""

import re
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

sys.path.insert(0, str(Path(__file__).parents[2]))

from counterfoil.interfaces.evaluation.questions import read_questions
from tests import processes, servers
from tests.scripted_model import ScriptedModel, finish, save


def main(folder: str, *options: str) -> int:
    with (
        ScriptedModel().serving() as model,
        contextmanager(servers.postgres_server.__wrapped__)() as server,
        TemporaryDirectory() as home,
    ):
        for question in read_questions(Path(folder)):
            turns = [save("answer", question.gold_sql), finish()], partial(_acknowledge, model, question.request)
            model.plays(
                question.request, *([f"```sql\n{question.gold_sql}\n```"] if "--baseline" in options else turns)
            )
        entry = {"provider": "openai", "model": "gold", "base_url": model.url, "api_key": "none"}
        Path(home, "counterfoil.yaml").write_text(yaml.safe_dump({"models": {"default": entry}}))
        command = [processes.COMMAND, "eval", folder, "--postgres", servers._fresh_database(server), *options]
        return subprocess.run(command, env=processes.environment(home)).returncode


def _acknowledge(model: ScriptedModel, request: str) -> list[dict[str, str]]:
    codes = set(re.findall(r"has the risk (\w+)", model.heard(request)))
    return [finish(acknowledge=[{"code": code, "reason": "It is the gold SQL."} for code in codes])]


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
