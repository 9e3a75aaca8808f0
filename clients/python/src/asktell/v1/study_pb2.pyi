from asktell.v1 import acquisition_pb2 as _acquisition_pb2
from google.protobuf import duration_pb2 as _duration_pb2
from google.protobuf import struct_pb2 as _struct_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class StudySpec(_message.Message):
    __slots__ = ("name", "parameters", "objectives", "constraints", "forbidden", "pool", "limits", "acquisition", "genetic", "model", "initial_trials", "budget", "seed", "lease", "replicates", "labels")
    class LabelsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    NAME_FIELD_NUMBER: _ClassVar[int]
    PARAMETERS_FIELD_NUMBER: _ClassVar[int]
    OBJECTIVES_FIELD_NUMBER: _ClassVar[int]
    CONSTRAINTS_FIELD_NUMBER: _ClassVar[int]
    FORBIDDEN_FIELD_NUMBER: _ClassVar[int]
    POOL_FIELD_NUMBER: _ClassVar[int]
    LIMITS_FIELD_NUMBER: _ClassVar[int]
    ACQUISITION_FIELD_NUMBER: _ClassVar[int]
    GENETIC_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    INITIAL_TRIALS_FIELD_NUMBER: _ClassVar[int]
    BUDGET_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    LEASE_FIELD_NUMBER: _ClassVar[int]
    REPLICATES_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    name: str
    parameters: _containers.RepeatedCompositeFieldContainer[Parameter]
    objectives: _containers.RepeatedCompositeFieldContainer[Objective]
    constraints: _containers.RepeatedCompositeFieldContainer[LinearConstraint]
    forbidden: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Struct]
    pool: bool
    limits: _containers.RepeatedCompositeFieldContainer[MetricLimit]
    acquisition: _acquisition_pb2.Acquisition
    genetic: _acquisition_pb2.Genetic
    model: Model
    initial_trials: int
    budget: int
    seed: int
    lease: _duration_pb2.Duration
    replicates: bool
    labels: _containers.ScalarMap[str, str]
    def __init__(self, name: _Optional[str] = ..., parameters: _Optional[_Iterable[_Union[Parameter, _Mapping]]] = ..., objectives: _Optional[_Iterable[_Union[Objective, _Mapping]]] = ..., constraints: _Optional[_Iterable[_Union[LinearConstraint, _Mapping]]] = ..., forbidden: _Optional[_Iterable[_Union[_struct_pb2.Struct, _Mapping]]] = ..., pool: bool = ..., limits: _Optional[_Iterable[_Union[MetricLimit, _Mapping]]] = ..., acquisition: _Optional[_Union[_acquisition_pb2.Acquisition, _Mapping]] = ..., genetic: _Optional[_Union[_acquisition_pb2.Genetic, _Mapping]] = ..., model: _Optional[_Union[Model, _Mapping]] = ..., initial_trials: _Optional[int] = ..., budget: _Optional[int] = ..., seed: _Optional[int] = ..., lease: _Optional[_Union[_duration_pb2.Duration, _Mapping]] = ..., replicates: bool = ..., labels: _Optional[_Mapping[str, str]] = ...) -> None: ...

class Parameter(_message.Message):
    __slots__ = ("name", "real", "integer", "discrete", "categorical", "unit")
    class Real(_message.Message):
        __slots__ = ("min", "max", "log", "step")
        MIN_FIELD_NUMBER: _ClassVar[int]
        MAX_FIELD_NUMBER: _ClassVar[int]
        LOG_FIELD_NUMBER: _ClassVar[int]
        STEP_FIELD_NUMBER: _ClassVar[int]
        min: float
        max: float
        log: bool
        step: float
        def __init__(self, min: _Optional[float] = ..., max: _Optional[float] = ..., log: bool = ..., step: _Optional[float] = ...) -> None: ...
    class Integer(_message.Message):
        __slots__ = ("min", "max", "log", "step")
        MIN_FIELD_NUMBER: _ClassVar[int]
        MAX_FIELD_NUMBER: _ClassVar[int]
        LOG_FIELD_NUMBER: _ClassVar[int]
        STEP_FIELD_NUMBER: _ClassVar[int]
        min: float
        max: float
        log: bool
        step: float
        def __init__(self, min: _Optional[float] = ..., max: _Optional[float] = ..., log: bool = ..., step: _Optional[float] = ...) -> None: ...
    class Discrete(_message.Message):
        __slots__ = ("values", "log")
        VALUES_FIELD_NUMBER: _ClassVar[int]
        LOG_FIELD_NUMBER: _ClassVar[int]
        values: _containers.RepeatedScalarFieldContainer[float]
        log: bool
        def __init__(self, values: _Optional[_Iterable[float]] = ..., log: bool = ...) -> None: ...
    class Categorical(_message.Message):
        __slots__ = ("options", "descriptors")
        class DescriptorsEntry(_message.Message):
            __slots__ = ("key", "value")
            KEY_FIELD_NUMBER: _ClassVar[int]
            VALUE_FIELD_NUMBER: _ClassVar[int]
            key: str
            value: _struct_pb2.ListValue
            def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_struct_pb2.ListValue, _Mapping]] = ...) -> None: ...
        OPTIONS_FIELD_NUMBER: _ClassVar[int]
        DESCRIPTORS_FIELD_NUMBER: _ClassVar[int]
        options: _containers.RepeatedScalarFieldContainer[str]
        descriptors: _containers.MessageMap[str, _struct_pb2.ListValue]
        def __init__(self, options: _Optional[_Iterable[str]] = ..., descriptors: _Optional[_Mapping[str, _struct_pb2.ListValue]] = ...) -> None: ...
    NAME_FIELD_NUMBER: _ClassVar[int]
    REAL_FIELD_NUMBER: _ClassVar[int]
    INTEGER_FIELD_NUMBER: _ClassVar[int]
    DISCRETE_FIELD_NUMBER: _ClassVar[int]
    CATEGORICAL_FIELD_NUMBER: _ClassVar[int]
    UNIT_FIELD_NUMBER: _ClassVar[int]
    name: str
    real: Parameter.Real
    integer: Parameter.Integer
    discrete: Parameter.Discrete
    categorical: Parameter.Categorical
    unit: str
    def __init__(self, name: _Optional[str] = ..., real: _Optional[_Union[Parameter.Real, _Mapping]] = ..., integer: _Optional[_Union[Parameter.Integer, _Mapping]] = ..., discrete: _Optional[_Union[Parameter.Discrete, _Mapping]] = ..., categorical: _Optional[_Union[Parameter.Categorical, _Mapping]] = ..., unit: _Optional[str] = ...) -> None: ...

class Objective(_message.Message):
    __slots__ = ("name", "goal", "target", "reference", "noise_sd")
    class Goal(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        GOAL_UNSPECIFIED: _ClassVar[Objective.Goal]
        MINIMIZE: _ClassVar[Objective.Goal]
        MAXIMIZE: _ClassVar[Objective.Goal]
        MATCH: _ClassVar[Objective.Goal]
        LEARN: _ClassVar[Objective.Goal]
    GOAL_UNSPECIFIED: Objective.Goal
    MINIMIZE: Objective.Goal
    MAXIMIZE: Objective.Goal
    MATCH: Objective.Goal
    LEARN: Objective.Goal
    NAME_FIELD_NUMBER: _ClassVar[int]
    GOAL_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    REFERENCE_FIELD_NUMBER: _ClassVar[int]
    NOISE_SD_FIELD_NUMBER: _ClassVar[int]
    name: str
    goal: Objective.Goal
    target: float
    reference: float
    noise_sd: float
    def __init__(self, name: _Optional[str] = ..., goal: _Optional[_Union[Objective.Goal, str]] = ..., target: _Optional[float] = ..., reference: _Optional[float] = ..., noise_sd: _Optional[float] = ...) -> None: ...

class LinearConstraint(_message.Message):
    __slots__ = ("coefficients", "min", "max")
    class CoefficientsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    COEFFICIENTS_FIELD_NUMBER: _ClassVar[int]
    MIN_FIELD_NUMBER: _ClassVar[int]
    MAX_FIELD_NUMBER: _ClassVar[int]
    coefficients: _containers.ScalarMap[str, float]
    min: float
    max: float
    def __init__(self, coefficients: _Optional[_Mapping[str, float]] = ..., min: _Optional[float] = ..., max: _Optional[float] = ...) -> None: ...

class MetricLimit(_message.Message):
    __slots__ = ("metric", "min", "max", "noise_sd")
    METRIC_FIELD_NUMBER: _ClassVar[int]
    MIN_FIELD_NUMBER: _ClassVar[int]
    MAX_FIELD_NUMBER: _ClassVar[int]
    NOISE_SD_FIELD_NUMBER: _ClassVar[int]
    metric: str
    min: float
    max: float
    noise_sd: float
    def __init__(self, metric: _Optional[str] = ..., min: _Optional[float] = ..., max: _Optional[float] = ..., noise_sd: _Optional[float] = ...) -> None: ...

class Model(_message.Message):
    __slots__ = ("kernel", "fixed")
    class Kernel(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        KERNEL_UNSPECIFIED: _ClassVar[Model.Kernel]
        MATERN52: _ClassVar[Model.Kernel]
        RBF: _ClassVar[Model.Kernel]
    KERNEL_UNSPECIFIED: Model.Kernel
    MATERN52: Model.Kernel
    RBF: Model.Kernel
    class FixedEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: Model.FixedPrior
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[Model.FixedPrior, _Mapping]] = ...) -> None: ...
    class FixedPrior(_message.Message):
        __slots__ = ("lengthscales", "signal_sd", "mean")
        class LengthscalesEntry(_message.Message):
            __slots__ = ("key", "value")
            KEY_FIELD_NUMBER: _ClassVar[int]
            VALUE_FIELD_NUMBER: _ClassVar[int]
            key: str
            value: float
            def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
        LENGTHSCALES_FIELD_NUMBER: _ClassVar[int]
        SIGNAL_SD_FIELD_NUMBER: _ClassVar[int]
        MEAN_FIELD_NUMBER: _ClassVar[int]
        lengthscales: _containers.ScalarMap[str, float]
        signal_sd: float
        mean: float
        def __init__(self, lengthscales: _Optional[_Mapping[str, float]] = ..., signal_sd: _Optional[float] = ..., mean: _Optional[float] = ...) -> None: ...
    KERNEL_FIELD_NUMBER: _ClassVar[int]
    FIXED_FIELD_NUMBER: _ClassVar[int]
    kernel: Model.Kernel
    fixed: _containers.MessageMap[str, Model.FixedPrior]
    def __init__(self, kernel: _Optional[_Union[Model.Kernel, str]] = ..., fixed: _Optional[_Mapping[str, Model.FixedPrior]] = ...) -> None: ...

class Study(_message.Message):
    __slots__ = ("spec", "revision", "seed", "counts", "created_at")
    class Counts(_message.Message):
        __slots__ = ("pending", "completed", "infeasible", "abandoned", "expired", "candidates")
        PENDING_FIELD_NUMBER: _ClassVar[int]
        COMPLETED_FIELD_NUMBER: _ClassVar[int]
        INFEASIBLE_FIELD_NUMBER: _ClassVar[int]
        ABANDONED_FIELD_NUMBER: _ClassVar[int]
        EXPIRED_FIELD_NUMBER: _ClassVar[int]
        CANDIDATES_FIELD_NUMBER: _ClassVar[int]
        pending: int
        completed: int
        infeasible: int
        abandoned: int
        expired: int
        candidates: int
        def __init__(self, pending: _Optional[int] = ..., completed: _Optional[int] = ..., infeasible: _Optional[int] = ..., abandoned: _Optional[int] = ..., expired: _Optional[int] = ..., candidates: _Optional[int] = ...) -> None: ...
    SPEC_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    COUNTS_FIELD_NUMBER: _ClassVar[int]
    CREATED_AT_FIELD_NUMBER: _ClassVar[int]
    spec: StudySpec
    revision: int
    seed: int
    counts: Study.Counts
    created_at: _timestamp_pb2.Timestamp
    def __init__(self, spec: _Optional[_Union[StudySpec, _Mapping]] = ..., revision: _Optional[int] = ..., seed: _Optional[int] = ..., counts: _Optional[_Union[Study.Counts, _Mapping]] = ..., created_at: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...
