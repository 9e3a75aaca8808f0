from asktell.v1 import acquisition_pb2 as _acquisition_pb2
from google.protobuf import struct_pb2 as _struct_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Trial(_message.Message):
    __slots__ = ("id", "state", "parameters", "suggested", "metrics", "errors", "chosen_by", "predicted", "worker", "note", "labels", "asked_at", "told_at", "expires_at", "acquisition", "missing_metrics", "amended")
    class State(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        STATE_UNSPECIFIED: _ClassVar[Trial.State]
        PENDING: _ClassVar[Trial.State]
        COMPLETED: _ClassVar[Trial.State]
        INFEASIBLE: _ClassVar[Trial.State]
        ABANDONED: _ClassVar[Trial.State]
        EXPIRED: _ClassVar[Trial.State]
    STATE_UNSPECIFIED: Trial.State
    PENDING: Trial.State
    COMPLETED: Trial.State
    INFEASIBLE: Trial.State
    ABANDONED: Trial.State
    EXPIRED: Trial.State
    class MetricsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    class ErrorsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    class PredictedEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: Prediction
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[Prediction, _Mapping]] = ...) -> None: ...
    class LabelsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    ID_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    PARAMETERS_FIELD_NUMBER: _ClassVar[int]
    SUGGESTED_FIELD_NUMBER: _ClassVar[int]
    METRICS_FIELD_NUMBER: _ClassVar[int]
    ERRORS_FIELD_NUMBER: _ClassVar[int]
    CHOSEN_BY_FIELD_NUMBER: _ClassVar[int]
    PREDICTED_FIELD_NUMBER: _ClassVar[int]
    WORKER_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    ASKED_AT_FIELD_NUMBER: _ClassVar[int]
    TOLD_AT_FIELD_NUMBER: _ClassVar[int]
    EXPIRES_AT_FIELD_NUMBER: _ClassVar[int]
    ACQUISITION_FIELD_NUMBER: _ClassVar[int]
    MISSING_METRICS_FIELD_NUMBER: _ClassVar[int]
    AMENDED_FIELD_NUMBER: _ClassVar[int]
    id: int
    state: Trial.State
    parameters: _struct_pb2.Struct
    suggested: _struct_pb2.Struct
    metrics: _containers.ScalarMap[str, float]
    errors: _containers.ScalarMap[str, float]
    chosen_by: str
    predicted: _containers.MessageMap[str, Prediction]
    worker: str
    note: str
    labels: _containers.ScalarMap[str, str]
    asked_at: _timestamp_pb2.Timestamp
    told_at: _timestamp_pb2.Timestamp
    expires_at: _timestamp_pb2.Timestamp
    acquisition: _acquisition_pb2.Acquisition
    missing_metrics: _containers.RepeatedScalarFieldContainer[str]
    amended: bool
    def __init__(self, id: _Optional[int] = ..., state: _Optional[_Union[Trial.State, str]] = ..., parameters: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., suggested: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., metrics: _Optional[_Mapping[str, float]] = ..., errors: _Optional[_Mapping[str, float]] = ..., chosen_by: _Optional[str] = ..., predicted: _Optional[_Mapping[str, Prediction]] = ..., worker: _Optional[str] = ..., note: _Optional[str] = ..., labels: _Optional[_Mapping[str, str]] = ..., asked_at: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., told_at: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., expires_at: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., acquisition: _Optional[_Union[_acquisition_pb2.Acquisition, _Mapping]] = ..., missing_metrics: _Optional[_Iterable[str]] = ..., amended: bool = ...) -> None: ...

class Prediction(_message.Message):
    __slots__ = ("estimate", "sd", "low", "high")
    ESTIMATE_FIELD_NUMBER: _ClassVar[int]
    SD_FIELD_NUMBER: _ClassVar[int]
    LOW_FIELD_NUMBER: _ClassVar[int]
    HIGH_FIELD_NUMBER: _ClassVar[int]
    estimate: float
    sd: float
    low: float
    high: float
    def __init__(self, estimate: _Optional[float] = ..., sd: _Optional[float] = ..., low: _Optional[float] = ..., high: _Optional[float] = ...) -> None: ...

class Warning(_message.Message):
    __slots__ = ("code", "message", "trial")
    CODE_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    TRIAL_FIELD_NUMBER: _ClassVar[int]
    code: str
    message: str
    trial: int
    def __init__(self, code: _Optional[str] = ..., message: _Optional[str] = ..., trial: _Optional[int] = ...) -> None: ...
