"""Read a JSON file into a model, or say what is wrong with it."""

import json
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from counterfoil.errors import Invalid

Model = TypeVar("Model", bound=BaseModel)


def read_json(path: Path, model: type[Model], what: str, advice: str) -> Model:
    """`what` names the kind of file, and `advice` says how to make one."""
    try:
        return model.model_validate(json.loads(path.read_bytes()))
    except OSError as error:
        cause = error.strerror
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc'])) or 'its top level'}: {first['msg']}"
    except (ValueError, RecursionError) as error:
        cause = f"it is not JSON: {error}"
    raise Invalid("unreadable_file", f"cannot read {path} as {what} ({cause}); {advice}")
