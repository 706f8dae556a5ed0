"""DataArts Factory's API on loopback, written from its SDK and reference. It runs SQL on a real PostgreSQL."""

import hashlib
import hmac
import re
import time
from datetime import datetime, timedelta
from urllib.parse import parse_qsl, quote, unquote, urlsplit
from zoneinfo import ZoneInfo

import psycopg

from tests.connectors.schedulers.hosted.dolphin_stand_in import Refusal, java_date

SECRET_KEY = "dataarts-secret-0123"
EXPRESSION = re.compile(r'#\{DateUtil\.format\(DateUtil\.addDays\(Job\.planTime,(-?\d+)\),"([^"]+)"\)}')


class DataArtsStandIn:
    kind = "dataarts"

    def __init__(self, warehouse):
        self.warehouse, self.timezone = warehouse, "UTC"
        self.jobs, self.scripts, self.scheduling, self.instances = {}, {}, set(), []
        self.commands, self.is_stalled = [], False

    def entry(self, url, source):
        access = {"url": url, "project": "p1", "workspace": "w1", "access_key": "AK", "secret_key": SECRET_KEY}
        connections = {source: {"name": "dws", "database": "shop"}}
        return {"kind": self.kind, "timezone": self.timezone, "connections": connections, **access}

    def names(self):
        return sorted(self.jobs)

    def edit_sql(self, name):
        self._script_of(self.jobs[name])["content"] = "INSERT INTO t (note) VALUES ('edited')"

    def make_foreign(self, name):
        self.jobs[name] = {
            "name": name,
            "nodes": [{"name": "n", "type": "Shell"}],
            "schedule": {"type": "EXECUTE_ONCE"},
        }

    def force_success(self):
        self.instances[-1] |= {"status": "success", "forceSuccess": True}

    def tick(self, name, moment):
        if name in self.scheduling:
            self._run(self.jobs[name], moment)

    def answer(self, heard):
        url = urlsplit(heard.path)
        if not _is_signed(heard, url) or heard.headers.get("workspace") != "w1":
            return 401, {"error_code": "APIGW.0301", "error_msg": f"verify aksk signature fail {heard.headers}"}
        parts = map(unquote, url.path.removeprefix("/v1/p1/").split("/"))
        try:
            result = self._route(heard.method, parts, dict(parse_qsl(url.query)), heard.json() if heard.body else None)
        except Refusal as refusal:
            return 400, {"error_code": refusal.args[0], "error_msg": refusal.args[1]}
        return (204, b"") if result is None else (200, result, {"Content-Type": "application/json"})

    def _route(self, method, parts, query, body):
        match method, *parts:
            case "GET", "jobs", "instances", "detail":
                assert int(query["maxPlanTime"]) - int(query["minPlanTime"]) <= 7 * 86_400_000
                while self.commands and not self.is_stalled:
                    self._run(self.commands.pop(0), datetime.now().astimezone())
                found = [each for each in self.instances if query["jobName"] in each["jobName"]]
                found = [
                    each for each in found if int(query["minPlanTime"]) <= each["planTime"] <= int(query["maxPlanTime"])
                ]
                return {"total": len(found), "instances": found[::-1][: int(query["limit"])]}
            case "GET", "jobs":
                names = [name for name in self.jobs if query["jobName"] in name]
                page = names[int(query["offset"]) * int(query["limit"]) :][: int(query["limit"])]
                jobs = [
                    {"name": name, "status": "SCHEDULING" if name in self.scheduling else "STOPPED"} for name in page
                ]
                return {"total": len(names), "jobs": jobs}
            case "POST", "jobs" | "scripts" as kind:
                if body["name"] in getattr(self, kind):
                    raise Refusal("DLF.0102", "The name has been used.")
                self._save(kind, body)
            case _, "jobs", name, *_ if name not in self.jobs:
                raise Refusal("DLF.0100", "The job does not exists.")
            case _, "scripts", name if name not in self.scripts:
                raise Refusal("DLF.6201", "The script does not exist.")
            case "GET", kind, name:
                return getattr(self, kind)[name]
            case "PUT", kind, _:
                self._save(kind, body)
            case "DELETE", kind, name:
                del getattr(self, kind)[name]
            case "POST", "jobs", name, "run-immediate":
                self.commands.append(self.jobs[name])
                return {"instanceId": len(self.instances) + len(self.commands)}
            case "POST", "jobs", name, "start":
                self._start(self.jobs[name])
            case "POST", "jobs", name, "stop":
                self.scheduling.discard(name)
            case unknown:
                raise AssertionError(f"DataArts Studio has no {unknown}")
        return None

    def _save(self, kind, body):
        assert len(body.get("description", "")) <= 255 and len(body["name"]) <= 128
        for node in body.get("nodes", ()):
            assert node["location"] and body["processType"] == "BATCH"
            if "emptyRunningJob" not in _properties(body):
                node["properties"].append({"name": "emptyRunningJob", "value": "0"})
            node["pollingInterval"] = 10
        getattr(self, kind)[body["name"]] = body

    def _start(self, job):
        cron = job["schedule"].get("cron")
        assert cron is None or (len(cron["expression"].split()) == 6 and cron["expressionTimeZone"].startswith("GMT"))
        if cron is None or datetime.fromisoformat(cron["startTime"]).timestamp() < time.time() - 60:
            self.commands.append(job)  # It runs a job without a cron, and the ticks since a period's start.
        self.scheduling.add(job["name"])

    def _script_of(self, job):
        return self.scripts[_properties(job)["scriptName"]]

    def _run(self, job, moment):
        def day(match):
            return java_date(match[2], moment.astimezone(ZoneInfo(self.timezone)) + timedelta(days=int(match[1])))

        lines = EXPRESSION.sub(day, _properties(job).get("scriptArgs", "")).splitlines()
        arguments = dict(line.split("=", 1) for line in lines)
        sql = re.sub(r"[$#]\{(.*?)}", lambda match: arguments.get(match[1], ""), self._script_of(job)["content"])
        for _ in range(job["nodes"][0]["retryTimes"] + 1):
            if not (error := self._work(sql)):
                break
        now = int(time.time() * 1_000)
        times = {"planTime": int(moment.timestamp() * 1_000), "startTime": now, "endTime": now}
        ending = {"status": "fail" if error else "success", "errorMessage": error}
        self.instances.append({"jobName": job["name"], "instanceId": len(self.instances) + 1, **times, **ending})

    def _work(self, script):
        """How the service splits a script is not documented. This takes a `;` that ends a line, and one session."""
        with psycopg.connect(self.warehouse, autocommit=True) as connection:
            try:
                for statement in filter(None, script.split(";\n")):
                    connection.execute(statement)
            except psycopg.Error as error:
                return str(error)
        return None


def _properties(job):
    return {each["name"]: each["value"] for each in job["nodes"][0]["properties"]}


def _is_signed(heard, url):
    """SDK-HMAC-SHA256, as the gateway checks it."""
    names, signature = re.search(r"SignedHeaders=(.*), Signature=(.*)", heard.headers["authorization"]).groups()
    path = "/".join(quote(unquote(part), safe="~") for part in url.path.split("/")) + "/"
    headers = "".join(f"{name}:{heard.headers[name]}\n" for name in names.split(";"))
    request = "\n".join([heard.method, path, url.query, headers, names, hashlib.sha256(heard.body).hexdigest()])
    signed = f"SDK-HMAC-SHA256\n{heard.headers['x-sdk-date']}\n{hashlib.sha256(request.encode()).hexdigest()}"
    return hmac.new(SECRET_KEY.encode(), signed.encode(), "sha256").hexdigest() == signature
