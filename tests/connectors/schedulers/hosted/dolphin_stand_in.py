"""DolphinScheduler's API on loopback, written from its source, with a worker that runs SQL on a real PostgreSQL."""

import itertools
import json
import re
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from urllib.parse import parse_qsl, urlsplit
from zoneinfo import ZoneInfo

import psycopg

TOKEN = "dolphin-token-0123"
PROJECT = 13_000_000_000_001


class Refusal(Exception):
    pass


class DolphinStandIn:
    kind = "dolphinscheduler"

    def __init__(self, warehouse, version="3.2"):
        self.warehouse, self.version = warehouse, version
        self.noun = "process" if version == "3.2" else "workflow"
        self.timezone = self.worker_timezone = "UTC"
        self.task_groups = []
        self.workflows, self.schedules, self.instances, self.logs = {}, {}, {}, {}
        self.commands, self.is_stalled = [], False
        self.numbers = itertools.count(1)

    def entry(self, url, source):
        access = {"url": f"{url}/dolphinscheduler", "token": TOKEN, "project": PROJECT, "version": self.version}
        return {"kind": self.kind, "timezone": self.timezone, "connections": {source: 7}, **access}

    def names(self):
        return sorted(workflow["name"] for workflow in self.workflows.values())

    def edit_sql(self, name):
        workflow = self._named(name)
        workflow["tasks"][0]["taskParams"]["preStatements"][1] = "INSERT INTO t (note) VALUES ('edited')"
        workflow["version"] += 1

    def make_foreign(self, name):
        task = {"taskType": "SHELL", "taskParams": {"rawScript": "true"}}
        self._save({"name": name, "taskDefinitionJson": json.dumps([task]), "taskRelationJson": "[]"})

    def force_success(self):
        instance = self.instances[max(self.instances)]
        instance["state"], instance["tasks"][-1]["state"] = "SUCCESS", "FORCED_SUCCESS"

    def lose_worker(self):
        """The newest run's task is handed to another worker, which runs it again."""
        instance = self.instances[max(self.instances)]
        instance["tasks"][-1]["state"], number = "NEED_FAULT_TOLERANCE", next(self.numbers)
        [task] = self.workflows[instance["processDefinitionCode"]]["tasks"]
        state, self.logs[number] = self._work(task["taskParams"], datetime.now(UTC))
        instance["tasks"].append({"id": number, "state": state})

    def tick(self, name, moment):
        workflow = self._named(name)
        if self.schedules[workflow["code"]]["releaseState"] == "ONLINE":
            self._run(workflow, moment.astimezone(ZoneInfo(self.timezone)))

    def answer(self, heard):
        if heard.headers.get("token") != TOKEN:
            return 401, b""
        url = urlsplit(heard.path)
        fields = dict(parse_qsl(f"{url.query}&{heard.body.decode()}", keep_blank_values=True))
        path = url.path.removeprefix("/dolphinscheduler").removeprefix(f"/projects/{PROJECT}")
        if ("process" if self.noun == "workflow" else "workflow") in path:
            return 404, {"status": 404, "error": "Not Found"}
        fields = {key.replace(self.noun, "process"): value for key, value in fields.items()}
        if path == "/log/download-log":
            return 200, self.logs[int(fields["taskInstanceId"])].encode(), {"Content-Disposition": "attachment"}
        try:
            result = {
                "code": 0,
                "msg": "success",
                "data": self._route(heard.method, path.replace(self.noun, "process"), fields),
            }
        except Refusal as refusal:
            result = {"code": refusal.args[0], "msg": refusal.args[1], "data": None}
        return 200, json.dumps(result).replace('"process', f'"{self.noun}').encode()

    def _route(self, method, path, fields):
        match method, *(int(part) if part.isdigit() else part for part in path.split("/")[1:]):
            case "GET", "task-definition", "gen-task-codes":
                return [next(self.numbers)]
            case "GET", "process-definition", "query-by-name":
                workflow = self._named(fields["name"])
                return {"processDefinition": workflow, "taskDefinitionList": workflow["tasks"]}
            case "GET", "process-definition":
                return _page([each for each in self.workflows.values() if fields["searchVal"] in each["name"]], fields)
            case "POST", "process-definition":
                if fields["name"] in self.names():
                    raise Refusal(10168, "process definition name already exists")
                return self._save(fields)
            case "PUT", "process-definition", code:
                return self._save(fields, self._offline(code))
            case "DELETE", "process-definition", code:
                self.schedules.pop(self._offline(code)["code"], None)
                return self.workflows.pop(code)
            case "POST", "process-definition", code, "release":
                self.workflows[code]["releaseState"] = fields["releaseState"]
                if fields["releaseState"] == "OFFLINE" and code in self.schedules:
                    self.schedules[code]["releaseState"] = "OFFLINE"
                return None
            case "POST", "executors", "start-process-instance":
                assert {"scheduleTime", "failureStrategy", "warningType"} <= fields.keys()
                return self.commands.append(self._online(int(fields["processDefinitionCode"])))
            case _, "schedules", *rest:
                return self._schedule(method, rest, fields)
            case "GET", "process-instances":
                while self.commands and not self.is_stalled:  # Its master takes commands from a queue.
                    self._run(self.commands.pop(0), None)
                code = int(fields.get("processDefineCode" if self.noun == "process" else "processDefinitionCode", 0))
                return _page(
                    [i for i in self.instances.values() if code in (0, i["processDefinitionCode"])][::-1], fields
                )
            case "GET", "task-instances":
                return _page(self.instances[int(fields["processInstanceId"])]["tasks"][::-1], fields)
            case "GET", "task-group", "list-paging":
                return _page([each for each in self.task_groups if fields["name"] in each["name"]], fields)
            case "POST", "task-group", "create":
                assert {"name", "projectCode", "description", "groupSize"} <= fields.keys()
                return self.task_groups.append(fields | {"id": next(self.numbers)})
        raise AssertionError(f"DolphinScheduler has no {method} {path}")

    def _schedule(self, method, rest, fields):
        code = rest[0] if rest else int(fields["processDefinitionCode"])
        if method == "GET":
            return _page([self.schedules[code]] if code in self.schedules else [], fields)
        if not rest:
            timing = json.loads(fields["schedule"])
            parts = timing["crontab"].split()
            if len(parts) not in (6, 7) or (parts[3] == "?") == (parts[5] == "?") or code in self.schedules:
                raise Refusal(10001, "request parameter is not valid")
            identity = {"id": code, "processDefinitionCode": self._online(code)["code"], "releaseState": "OFFLINE"}
            self.schedules[code] = timing | identity
        elif method == "DELETE":
            if self.schedules[code]["releaseState"] == "ONLINE":
                raise Refusal(10023, "online status does not allow update operations")
            del self.schedules[code]
        else:
            self.schedules[self._online(code)["code"]]["releaseState"] = rest[1].upper()
        return None

    def _save(self, fields, before=None):
        assert len(fields.get("description", "")) <= 255 and "taskRelationJson" in fields
        code, version = (before["code"], before["version"] + 1) if before else (next(self.numbers), 1)
        added = {"version": version, "cpuQuota": -1, "taskGroupId": 0}
        tasks = [added | task for task in json.loads(fields["taskDefinitionJson"])]
        given = {name: fields.get(name) for name in ("name", "description", "executionType")}
        self.workflows[code] = {"code": code, "version": version, "releaseState": "OFFLINE", "tasks": tasks, **given}

    def _named(self, name):
        for workflow in self.workflows.values():
            if workflow["name"] == name:
                return workflow
        raise Refusal(50003, f"process definition {name} does not exist")

    def _online(self, code):
        if self.workflows[code]["releaseState"] != "ONLINE":
            raise Refusal(50004, "process definition not online")
        return self.workflows[code]

    def _offline(self, code):
        if self.workflows[code]["releaseState"] != "OFFLINE":
            raise Refusal(50008, "process definition does not allow edit")
        return self.workflows[code]

    def _run(self, workflow, tick):
        [task], now, tries = workflow["tasks"], datetime.now(ZoneInfo(self.timezone)) + timedelta(seconds=1), []
        while len(tries) <= task["failRetryTimes"] and not (tries and tries[-1]["state"] == "SUCCESS"):
            number = next(self.numbers)
            state, self.logs[number] = self._work(task["taskParams"], tick or now)
            tries.append({"id": number, "state": state})
        times = {"scheduleTime": tick and f"{tick:%F %T}", "startTime": f"{now:%F %T}", "endTime": f"{now:%F %T}"}
        origin = {"processDefinitionCode": workflow["code"], "processDefinitionVersion": workflow["version"]}
        self.instances[number] = {"id": number, "state": state, "tasks": tries, **times, **origin}

    def _work(self, params, moment):
        log = ""
        with psycopg.connect(self.warehouse, autocommit=True) as connection:
            try:
                for given in [*params["preStatements"], params["sql"]]:
                    sql = re.sub(
                        r"\$\[([^$\]]+)]", lambda match: time_of(match[1], moment, self.worker_timezone), given
                    )
                    if given == params["sql"]:
                        log += f"[INFO] - main statement execute query, for sql: {sql}\n"
                    count = connection.execute(re.sub(r"""['"]*[$!]\{(.*?)}['"]*""", "?", sql)).rowcount
                    if given != params["sql"]:
                        log += f"[INFO] - pre statement execute update result: {max(count, 0)}, for sql: {sql}\n"
            except psycopg.Error as error:
                return "FAILURE", f"{log}[ERROR] - execute sql error: ERROR: {error}\n"
        return "SUCCESS", log


def java_date(pattern, moment):
    return moment.strftime(pattern.replace("yyyy", "%Y").replace("MM", "%m").replace("dd", "%d"))


def time_of(expression, moment, worker_timezone):
    """It adds whole minutes to the instant, and prints that in the zone of the worker's JVM."""
    pattern, days = re.fullmatch(r"(.*?)([+-][\d/]+)?", expression).groups()
    shifted = moment.astimezone(UTC) + timedelta(minutes=int(24 * 60 * Fraction(days or 0)))
    return java_date(pattern, shifted.astimezone(ZoneInfo(worker_timezone)))


def _page(items, fields):
    size, number = int(fields["pageSize"]), int(fields["pageNo"])
    return {"totalList": items[(number - 1) * size : number * size], "totalPage": max(-(-len(items) // size), 1)}
