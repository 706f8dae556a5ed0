"""The files that an export would leave behind: those of artifacts that were renamed or archived."""

from collections.abc import Iterator, Mapping

from counterfoil.interfaces.cli.remote import client
from counterfoil.interfaces.cli.scripts.folder import Exported, Folder
from counterfoil.platform.importing.models import ExportedScript

Scripts = Mapping[str, ExportedScript]
"""By the name of the file that each is to have."""


def earlier_files(folder: Folder, scripts: Scripts, lock: Mapping[str, Exported]) -> Iterator[tuple[str, str]]:
    """Each file that stands for a script under an earlier name, with the name that it is to have."""
    names = {script.id: name for name, script in scripts.items()}
    imported = {file: script.id for script in scripts.values() for file in script.files}
    owners = imported | {file: entry.artifact for file, entry in lock.items()}
    for file in _present(folder):
        name = names.get(owners.get(file, ""))
        if name and file not in (name, scripts[name].name):
            yield file, name


def archived_files(folder: Folder, source: str, scripts: Scripts, lock: Mapping[str, Exported]) -> list[str]:
    archived = {artifact.id: artifact.name for artifact in client().artifacts.search(source=source, archived=True)}
    locked = {file for file, entry in lock.items() if entry.artifact in archived}
    files = locked | (set(archived.values()) - set(lock))
    return [file for file in _present(folder) if file in files and file not in scripts]


def without_earlier_names(lock: Mapping[str, Exported], scripts: Scripts) -> dict[str, Exported]:
    names = {script.id: name for name, script in scripts.items()}
    return {file: entry for file, entry in lock.items() if names.get(entry.artifact, file) == file}


def _present(folder: Folder) -> list[str]:
    return [file for file, _ in folder.scripts()] if folder.path.is_dir() else []
