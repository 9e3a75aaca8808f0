"""The client of asktell, an ask/tell Bayesian-optimisation server.

client = asktell.connect("localhost:50051")
study = client.create_study("coupling", {"temp": asktell.Real(20, 120)}, maximize="yield")
trial = study.ask()
study.tell(trial, {"yield": run(**trial.parameters)})
"""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from asktell import aio
from asktell._asking import AskOptions
from asktell._endpoint import ConnectOptions
from asktell._export import read_export
from asktell._spec import Settings
from asktell.aio import AsyncClient, AsyncStudy
from asktell.client import Client, Study, connect
from asktell.errors import (
    Aborted,
    AlreadyExists,
    DataLoss,
    DeadlineExceeded,
    Error,
    Exhausted,
    FailedPrecondition,
    Infeasible,
    InvalidArgument,
    NotFound,
    PermissionDenied,
    ResourceExhausted,
    StudyWarning,
    Unauthenticated,
    Unavailable,
)
from asktell.goals import Learn, Limit, Match, Maximize, Minimize, Objective
from asktell.reports import Amendment, Best, Change, Counts, Fit, Forecast, Rated, StudyInfo
from asktell.space import Categorical, Discrete, Integer, Linear, Mixture, Parameter, Real
from asktell.trial import Batch, Prediction, Result, Shortfall, State, Trial

__all__ = [
    "Aborted",
    "AlreadyExists",
    "Amendment",
    "AskOptions",
    "AsyncClient",
    "AsyncStudy",
    "Batch",
    "Best",
    "Categorical",
    "Change",
    "Client",
    "ConnectOptions",
    "Counts",
    "DataLoss",
    "DeadlineExceeded",
    "Discrete",
    "Error",
    "Exhausted",
    "FailedPrecondition",
    "Fit",
    "Forecast",
    "Infeasible",
    "Integer",
    "InvalidArgument",
    "Learn",
    "Limit",
    "Linear",
    "Match",
    "Maximize",
    "Minimize",
    "Mixture",
    "NotFound",
    "Objective",
    "Parameter",
    "PermissionDenied",
    "Prediction",
    "Rated",
    "Real",
    "ResourceExhausted",
    "Result",
    "Settings",
    "Shortfall",
    "State",
    "Study",
    "StudyInfo",
    "StudyWarning",
    "Trial",
    "Unauthenticated",
    "Unavailable",
    "aio",
    "connect",
    "read_export",
]

if TYPE_CHECKING:
    from asktell import gest as gest
    from asktell import optuna as optuna
else:

    def __getattr__(name: str) -> ModuleType:
        """The extras load on first use, since each needs a package of its own."""
        if name in ("gest", "optuna"):
            return importlib.import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
