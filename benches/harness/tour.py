"""Visits everything that a user can call on one study, and times each stop."""

import json
import subprocess
import urllib.request
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import asktell
import numpy as np
from google.protobuf.json_format import ParseDict

from harness.client import SERVICE
from harness.server import Server
from harness.timing import timed
from problems.shapes import Row, Shape

NAME = "tour"
RULES = ("max_unc", "ei", "lcb", "rovr", "mean", "thompson", "pims", "mes", "jes", "ivr")
PAGES = ("", "/run", "/trials", "/workers", "/setup", "/trials/1", "/trials.csv")
PANELS = ("best", "effects", "map", "accuracy")
ROWS_PER_CALL = 100_000
ROUNDS = 6
HALF = {"min": 0, "max": 0.5}


def fetch(url: str) -> Any:
    return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url).read()


class Tour:
    def __init__(self, server: Server, shape: Shape) -> None:
        self.server, self.shape, self.rng = server, shape, np.random.default_rng(0)
        self.milliseconds: dict[str, float] = {}
        self.probes = self.points(1000)

    def points(self, count: int) -> list[Row]:
        return [self.shape.draw(self.rng) for _ in range(count)]

    def time(self, stop: str, action: Callable[[], Any]) -> Any:
        """A stop that is visited several times adds up."""
        answer, took = timed(action)
        self.milliseconds[stop] = self.milliseconds.get(stop, 0) + took
        return answer

    def call(self, method: str, stop: str = "", **fields: Any) -> Any:
        """Building the request is not counted."""
        addressed = {} if method in ("CreateStudy", "ListStudies") else {"study": NAME}
        request = self.server.api[method].request(**addressed, **fields)
        return self.time(stop or method, lambda: self.server.api[method].send(request))

    def spec(self, fields: Row) -> Any:
        return ParseDict(fields, self.server.api["CreateStudy"].request().spec)

    def fill(self) -> None:
        shape = self.shape
        self.call("CreateStudy", spec=self.spec(shape.spec(NAME)))
        for first in range(0, shape.candidates, ROWS_PER_CALL):
            count = min(ROWS_PER_CALL, shape.candidates - first)
            self.call("AddCandidates", points=self.points(count))
        rows = [{"parameters": p} | shape.outcome(p) for p in self.points(shape.results)]
        self.call("TellBatch", results=rows)

    def grpc(self) -> None:
        self.call("Ask", "Ask, the first", preview=True)
        held = self.call("Ask", "Ask, the pending", count=max(self.shape.pending, 1)).trials
        for _ in range(ROUNDS):
            (trial,) = self.call("Ask").trials
            self.call("Tell", trial=trial.id, **self.shape.outcome(dict(trial.parameters.items())))
        for stop in ("Ask", "Tell"):
            self.milliseconds[stop] /= ROUNDS
        self.call("Best")
        for rule in RULES:
            self.call("Ask", f"Ask, {rule}", preview=True, acquisition={rule: {}})
        self.call("Ask", "Ask, narrowed", preview=True, narrow=[{"name": "x0", "real": HALF}])
        self.call("Ask", "Ask for 96", preview=True, count=96)
        self.call("Ask", "Ask for 96, shared", preview=True, count=96, shared=["x0"])
        self.call("Predict", "Predict 1,000", points=self.probes)
        for method in ("Diagnose", "GetStudy", "ListStudies", "ListTrials"):
            self.call(method)
        self.call("GetTrial", trial=1)
        self.call("Renew", trials=[trial.id for trial in held])
        self.time("Watch, the history", lambda: list(islice(self.watch(), self.shape.results)))
        self.call("Amend", trial=1, state="ABANDONED")
        wider = [{"name": "x0", "real": self.shape.parameters[0]["real"] | {"max": 2}}]
        spec = self.spec({"parameters": wider + self.shape.parameters[1:]})
        self.call("UpdateStudy", spec=spec, update_mask={"paths": ["parameters"]})
        self.call("Ask", "Ask, after an update")

    def watch(self) -> Iterator[Any]:
        method = self.server.api["Watch"]
        stub = method.channel.unary_stream(
            f"/{SERVICE}/Watch", method.request.SerializeToString, method.reply.FromString
        )
        stream = stub(method.request(study=NAME))
        try:
            yield from stream
        finally:
            stream.cancel()

    def python(self) -> None:
        with asktell.connect(self.server.address) as client, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            study = self.time("Python: study", lambda: client.study(NAME))
            trial = self.time("Python: ask", study.ask)
            self.time("Python: tell", lambda: study.tell(trial, self.metrics()))
            self.time("Python: predict 1,000", lambda: study.predict(self.probes))
            for method in ("best", "diagnose", "trials", "to_dataframe"):
                self.time(f"Python: {method}", getattr(study, method))

    def metrics(self) -> dict[str, float]:
        return dict.fromkeys(self.shape.metrics, 0.15)

    def shell(self, subcommand: str, *arguments: str, stop: str = "") -> str:
        command = [self.server.command[0], subcommand, "--server", self.server.address, *arguments]
        run = self.time(
            stop or f"asktell {subcommand}",
            lambda: subprocess.run(command, capture_output=True, text=True, check=False),
        )
        if run.returncode:
            raise SystemExit(f"{command[1:]} failed: {run.stderr[-500:]}")
        return str(run.stdout)

    def command_line(self) -> None:
        spec, sheet = (Path(self.server.folder.name, name) for name in ("twin.json", "all.csv"))
        spec.write_text(json.dumps(self.shape.spec("twin")))
        self.shell("create", str(spec))
        self.shell("list")
        for subcommand in ("show", "best", "diagnose", "trials"):
            self.shell(subcommand, NAME)
        trial = str(json.loads(self.shell("ask", NAME, "--json"))["trials"][0]["id"])
        self.shell("renew", NAME, trial)
        self.shell("tell", NAME, trial, *(f"{name}=0.15" for name in self.shape.metrics))
        self.shell("amend", NAME, trial, "y0=0.16")
        self.shell("predict", NAME, *(f"{name}={value}" for name, value in self.probes[0].items()))
        self.shell("run", NAME, "--trials", "1", "--", "echo", json.dumps(self.metrics()))
        self.shell("update", NAME, "--set", "budget=1000000")
        sheet.write_text(self.shell("export", NAME))
        self.shell("import", "twin", str(sheet))
        self.shell("import", "twin", str(sheet), stop="asktell import, again")
        self.shell("delete", "twin", "--yes")

    def pages(self) -> None:
        own = [*PAGES, *(f"/panels/{panel}" for panel in PANELS)]
        paths = {"/": "/", "/new": "/new"} | {f"study{p}": f"/studies/{NAME}{p}" for p in own}
        for stop, path in paths.items():
            self.time(f"page {stop}", partial(fetch, f"http://{self.server.address}{path}"))

    def restart(self) -> None:
        self.server.stop()
        self.server.start()
        self.call("GetStudy", "GetStudy, after a restart")
        self.call("DeleteStudy")
