"""Write the jobs, declared keys and examples that go with exported scripts. An edit in the folder is never replaced."""

from collections.abc import Iterator, Mapping, Sequence

from counterfoil.checks.examples.files import load_examples
from counterfoil.checks.examples.model import Example
from counterfoil.interfaces.cli.scripts.folder import EXAMPLES, Exported, ExportedSettings, Folder, matches
from counterfoil.interfaces.cli.scripts.jobs_file import JOBS_FILE, Entry, JobsFile, jobs_text, parse_jobs
from counterfoil.interfaces.cli.scripts.yaml_entries import dumped, with_entries
from counterfoil.platform.catalog.models import DeclaredKeys
from counterfoil.platform.folders.models import ExportedJob, ExportedWork
from counterfoil.platform.importing.models import ExportedScript
from counterfoil.platform.jobs.models import EMBEDDED, Settings


class WorkExport:
    def __init__(
        self, folder: Folder, work: ExportedWork, source: str, overwrite: Sequence[str], encoding: str | None
    ) -> None:
        self._folder, self._work, self._source = folder, work, source
        self._overwrite, self._encoding = overwrite, encoding
        self._defaults = Settings(timezone=work.timezone)
        self.left_out: list[str] = []
        """Each says what was kept as the folder has it, and why."""

    def write(self, scripts: Mapping[str, ExportedScript], lock: dict[str, Exported], *, all_keys: bool) -> None:
        """`scripts` are those that the folder now has, by the names of their files. It notes the jobs in the `lock`."""
        files = {script.id: name for name, script in scripts.items()}
        text = jobs_text(self._folder.path, self._encoding)
        listed, jobs = parse_jobs(text), [job for job in self._work.jobs if job.artifact in files]
        entries, seen = listed.entries, {name: job for entry in lock.values() for name, job in entry.jobs.items()}
        changed = {
            job.name: self._entry(job, files[job.artifact], listed)
            for job in jobs
            if self._is_outdated(job, files[job.artifact], entries.get(job.name), seen.get(job.name))
        }
        tables = {name.casefold() for script in scripts.values() for name in script.tables or ()}
        keys = {name: keys for name, keys in self._work.keys.items() if all_keys or name.casefold() in tables}
        written = with_entries(with_entries(text, "jobs", changed), "keys", dict(self._new_keys(keys, listed)))
        if written != text:
            self._folder.write(JOBS_FILE, written)
        entries = parse_jobs(written).entries
        for job in (job for job in jobs if self._agrees(entries[job.name], job.settings)):
            noted = {job.name: ExportedSettings(settings=job.settings.digest, entry=entries[job.name].sha256)}
            file = lock[files[job.artifact]]
            lock[files[job.artifact]] = file.model_copy(update={"jobs": file.jobs | noted})
        for artifact, name in files.items():
            if examples := self._work.examples.get(artifact):
                self._write_examples(name + EXAMPLES, examples)

    def _is_outdated(self, job: ExportedJob, file: str, entry: Entry | None, seen: ExportedSettings | None) -> bool:
        if entry is None:
            return True
        is_unedited = seen is not None and seen.entry == entry.sha256
        if self._agrees(entry, job.settings):
            has_moved = entry.sql != file and not (self._folder.path / f"{entry.sql}.sql").exists()
            return has_moved or (is_unedited and entry.started not in (None, job.started))
        if is_unedited or (job.released and self._agrees(entry, job.released)) or self._is_forced(job.name):
            return True
        # If the job is as the folder last knew it, the entry holds an edit that has yet to be released.
        if job.settings != job.released and not (seen and seen.settings == job.settings.digest):
            cause = f"{job.name} has other settings there, and may have been edited"
            self.left_out.append(f"{JOBS_FILE}: {cause}; merge the two, or replace them with --overwrite {job.name}")
        return False

    def _agrees(self, entry: Entry, settings: Settings) -> bool:
        given = {name: value for name, value in entry if name in Settings.model_fields and value is not None}
        given |= {name: " ".join(given[name].split()) or None for name in given.keys() & {"cron", "deadline"}}
        given["after"] = tuple(sorted(set(given.get("after", self._after(settings)))))
        given["waive"] = tuple(sorted(set(given.get("waive", ()))))
        return self._defaults.model_copy(update=given) == settings.model_copy(update={"after": self._after(settings)})

    def _entry(self, job: ExportedJob, file: str, listed: JobsFile) -> dict[str, object]:
        """It gives only what differs from the defaults, and the time zone of any schedule."""
        settings = job.settings.model_dump(mode="json", exclude_none=True) | {"after": list(self._after(job.settings))}
        settings["expect"] = [each.model_dump(mode="json", exclude_defaults=True) for each in job.settings.expect]
        usual = self._defaults.model_dump(mode="json", exclude_none=True)
        usual |= listed.defaults.model_dump(mode="json", exclude_none=True)
        entry = {
            name: settings.get(name, "") for name in Settings.model_fields if settings.get(name) != usual.get(name)
        }
        if job.settings.cron and listed.defaults.timezone is None:
            entry["timezone"] = job.settings.timezone
        entry.pop("after", None)
        if not job.derives_after or listed.defaults.after is not None:
            entry["after"] = settings["after"]
        if job.scheduler != usual.get("scheduler", EMBEDDED):
            entry["scheduler"] = job.scheduler
        return {"sql": f"{file}.sql", **entry, "started": job.started}

    def _after(self, settings: Settings) -> tuple[str, ...]:
        return tuple(sorted(name.removesuffix(f".{self._source}") for name in settings.after))

    def _new_keys(self, keys: Mapping[str, DeclaredKeys], listed: JobsFile) -> Iterator[tuple[str, object]]:
        for table, declared in keys.items():
            name = next((name for name in listed.keys if f".{table}".endswith(f".{name}".casefold())), table)
            if name in listed.keys and listed.keys[name] != declared and not self._is_forced(name):
                cause = f"{name} has other keys there"
                self.left_out.append(f"{JOBS_FILE}: {cause}; release them, or replace them with --overwrite {name}")
            elif listed.keys.get(name) != declared:
                yield name, declared.model_dump(mode="json", exclude_defaults=True)

    def _write_examples(self, file: str, examples: Sequence[Example]) -> None:
        """A file that has only some of them gets the rest."""
        live = [example.model_copy(update={"file": ""}) for example in examples]
        path = self._folder.path / file
        held = (
            [each.model_copy(update={"file": ""}) for each in load_examples(path, self._encoding)]
            if path.exists()
            else []
        )
        if not all(each in live for each in held) and not matches(file, self._overwrite):
            self.left_out.append(f"{file}: it holds other examples; release them, or replace it with --overwrite")
        elif len(held) != len(live) or not all(each in live for each in held):
            cases = [{"name": each.name} | each.model_dump(mode="json", exclude_defaults=True) for each in live]
            self._folder.write(file, dumped(cases))

    def _is_forced(self, name: str) -> bool:
        return matches(name, self._overwrite) or matches(JOBS_FILE, self._overwrite)
