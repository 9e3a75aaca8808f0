from asktell.v1 import acquisition_pb2 as _acquisition_pb2
from asktell.v1 import study_pb2 as _study_pb2
from asktell.v1 import trial_pb2 as _trial_pb2
from google.protobuf import duration_pb2 as _duration_pb2
from google.protobuf import field_mask_pb2 as _field_mask_pb2
from google.protobuf import struct_pb2 as _struct_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class CreateStudyRequest(_message.Message):
    __slots__ = ("spec",)
    SPEC_FIELD_NUMBER: _ClassVar[int]
    spec: _study_pb2.StudySpec
    def __init__(self, spec: _Optional[_Union[_study_pb2.StudySpec, _Mapping]] = ...) -> None: ...

class CreateStudyResponse(_message.Message):
    __slots__ = ("study", "warnings")
    STUDY_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    study: _study_pb2.Study
    warnings: _containers.RepeatedCompositeFieldContainer[_trial_pb2.Warning]
    def __init__(self, study: _Optional[_Union[_study_pb2.Study, _Mapping]] = ..., warnings: _Optional[_Iterable[_Union[_trial_pb2.Warning, _Mapping]]] = ...) -> None: ...

class GetStudyRequest(_message.Message):
    __slots__ = ("study",)
    STUDY_FIELD_NUMBER: _ClassVar[int]
    study: str
    def __init__(self, study: _Optional[str] = ...) -> None: ...

class GetStudyResponse(_message.Message):
    __slots__ = ("study",)
    STUDY_FIELD_NUMBER: _ClassVar[int]
    study: _study_pb2.Study
    def __init__(self, study: _Optional[_Union[_study_pb2.Study, _Mapping]] = ...) -> None: ...

class ListStudiesRequest(_message.Message):
    __slots__ = ("page_size", "page_token")
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    def __init__(self, page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListStudiesResponse(_message.Message):
    __slots__ = ("studies", "next_page_token")
    STUDIES_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    studies: _containers.RepeatedCompositeFieldContainer[_study_pb2.Study]
    next_page_token: str
    def __init__(self, studies: _Optional[_Iterable[_Union[_study_pb2.Study, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class UpdateStudyRequest(_message.Message):
    __slots__ = ("study", "spec", "update_mask", "revision", "backfill", "request_id")
    STUDY_FIELD_NUMBER: _ClassVar[int]
    SPEC_FIELD_NUMBER: _ClassVar[int]
    UPDATE_MASK_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    BACKFILL_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    study: str
    spec: _study_pb2.StudySpec
    update_mask: _field_mask_pb2.FieldMask
    revision: int
    backfill: _struct_pb2.Struct
    request_id: str
    def __init__(self, study: _Optional[str] = ..., spec: _Optional[_Union[_study_pb2.StudySpec, _Mapping]] = ..., update_mask: _Optional[_Union[_field_mask_pb2.FieldMask, _Mapping]] = ..., revision: _Optional[int] = ..., backfill: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., request_id: _Optional[str] = ...) -> None: ...

class UpdateStudyResponse(_message.Message):
    __slots__ = ("study", "warnings")
    STUDY_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    study: _study_pb2.Study
    warnings: _containers.RepeatedCompositeFieldContainer[_trial_pb2.Warning]
    def __init__(self, study: _Optional[_Union[_study_pb2.Study, _Mapping]] = ..., warnings: _Optional[_Iterable[_Union[_trial_pb2.Warning, _Mapping]]] = ...) -> None: ...

class DeleteStudyRequest(_message.Message):
    __slots__ = ("study",)
    STUDY_FIELD_NUMBER: _ClassVar[int]
    study: str
    def __init__(self, study: _Optional[str] = ...) -> None: ...

class DeleteStudyResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class AddCandidatesRequest(_message.Message):
    __slots__ = ("study", "points")
    STUDY_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    study: str
    points: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Struct]
    def __init__(self, study: _Optional[str] = ..., points: _Optional[_Iterable[_Union[_struct_pb2.Struct, _Mapping]]] = ...) -> None: ...

class AddCandidatesResponse(_message.Message):
    __slots__ = ("study", "warnings")
    STUDY_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    study: _study_pb2.Study
    warnings: _containers.RepeatedCompositeFieldContainer[_trial_pb2.Warning]
    def __init__(self, study: _Optional[_Union[_study_pb2.Study, _Mapping]] = ..., warnings: _Optional[_Iterable[_Union[_trial_pb2.Warning, _Mapping]]] = ...) -> None: ...

class AskRequest(_message.Message):
    __slots__ = ("study", "count", "request_id", "worker", "acquisition", "lease", "fixed", "shared", "preview", "narrow")
    STUDY_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    WORKER_FIELD_NUMBER: _ClassVar[int]
    ACQUISITION_FIELD_NUMBER: _ClassVar[int]
    LEASE_FIELD_NUMBER: _ClassVar[int]
    FIXED_FIELD_NUMBER: _ClassVar[int]
    SHARED_FIELD_NUMBER: _ClassVar[int]
    PREVIEW_FIELD_NUMBER: _ClassVar[int]
    NARROW_FIELD_NUMBER: _ClassVar[int]
    study: str
    count: int
    request_id: str
    worker: str
    acquisition: _acquisition_pb2.Acquisition
    lease: _duration_pb2.Duration
    fixed: _struct_pb2.Struct
    shared: _containers.RepeatedScalarFieldContainer[str]
    preview: bool
    narrow: _containers.RepeatedCompositeFieldContainer[_study_pb2.Parameter]
    def __init__(self, study: _Optional[str] = ..., count: _Optional[int] = ..., request_id: _Optional[str] = ..., worker: _Optional[str] = ..., acquisition: _Optional[_Union[_acquisition_pb2.Acquisition, _Mapping]] = ..., lease: _Optional[_Union[_duration_pb2.Duration, _Mapping]] = ..., fixed: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., shared: _Optional[_Iterable[str]] = ..., preview: bool = ..., narrow: _Optional[_Iterable[_Union[_study_pb2.Parameter, _Mapping]]] = ...) -> None: ...

class AskResponse(_message.Message):
    __slots__ = ("trials", "shortfall", "warnings")
    class Shortfall(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        SHORTFALL_UNSPECIFIED: _ClassVar[AskResponse.Shortfall]
        BUDGET_REACHED: _ClassVar[AskResponse.Shortfall]
        SPACE_EXHAUSTED: _ClassVar[AskResponse.Shortfall]
        WAITING_FOR_PENDING: _ClassVar[AskResponse.Shortfall]
    SHORTFALL_UNSPECIFIED: AskResponse.Shortfall
    BUDGET_REACHED: AskResponse.Shortfall
    SPACE_EXHAUSTED: AskResponse.Shortfall
    WAITING_FOR_PENDING: AskResponse.Shortfall
    TRIALS_FIELD_NUMBER: _ClassVar[int]
    SHORTFALL_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    trials: _containers.RepeatedCompositeFieldContainer[_trial_pb2.Trial]
    shortfall: AskResponse.Shortfall
    warnings: _containers.RepeatedCompositeFieldContainer[_trial_pb2.Warning]
    def __init__(self, trials: _Optional[_Iterable[_Union[_trial_pb2.Trial, _Mapping]]] = ..., shortfall: _Optional[_Union[AskResponse.Shortfall, str]] = ..., warnings: _Optional[_Iterable[_Union[_trial_pb2.Warning, _Mapping]]] = ...) -> None: ...

class TellRequest(_message.Message):
    __slots__ = ("study", "trial", "metrics", "errors", "parameters", "state", "note", "labels", "request_id")
    class LabelsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    STUDY_FIELD_NUMBER: _ClassVar[int]
    TRIAL_FIELD_NUMBER: _ClassVar[int]
    METRICS_FIELD_NUMBER: _ClassVar[int]
    ERRORS_FIELD_NUMBER: _ClassVar[int]
    PARAMETERS_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    study: str
    trial: int
    metrics: _struct_pb2.Struct
    errors: _struct_pb2.Struct
    parameters: _struct_pb2.Struct
    state: _trial_pb2.Trial.State
    note: str
    labels: _containers.ScalarMap[str, str]
    request_id: str
    def __init__(self, study: _Optional[str] = ..., trial: _Optional[int] = ..., metrics: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., errors: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., parameters: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., state: _Optional[_Union[_trial_pb2.Trial.State, str]] = ..., note: _Optional[str] = ..., labels: _Optional[_Mapping[str, str]] = ..., request_id: _Optional[str] = ...) -> None: ...

class TellResponse(_message.Message):
    __slots__ = ("trial", "warnings")
    TRIAL_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    trial: _trial_pb2.Trial
    warnings: _containers.RepeatedCompositeFieldContainer[_trial_pb2.Warning]
    def __init__(self, trial: _Optional[_Union[_trial_pb2.Trial, _Mapping]] = ..., warnings: _Optional[_Iterable[_Union[_trial_pb2.Warning, _Mapping]]] = ...) -> None: ...

class TellBatchRequest(_message.Message):
    __slots__ = ("study", "results", "request_id")
    STUDY_FIELD_NUMBER: _ClassVar[int]
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    study: str
    results: _containers.RepeatedCompositeFieldContainer[TellRequest]
    request_id: str
    def __init__(self, study: _Optional[str] = ..., results: _Optional[_Iterable[_Union[TellRequest, _Mapping]]] = ..., request_id: _Optional[str] = ...) -> None: ...

class TellBatchResponse(_message.Message):
    __slots__ = ("trials", "warnings")
    TRIALS_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    trials: _containers.RepeatedScalarFieldContainer[int]
    warnings: _containers.RepeatedCompositeFieldContainer[_trial_pb2.Warning]
    def __init__(self, trials: _Optional[_Iterable[int]] = ..., warnings: _Optional[_Iterable[_Union[_trial_pb2.Warning, _Mapping]]] = ...) -> None: ...

class RenewRequest(_message.Message):
    __slots__ = ("study", "trials")
    STUDY_FIELD_NUMBER: _ClassVar[int]
    TRIALS_FIELD_NUMBER: _ClassVar[int]
    study: str
    trials: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, study: _Optional[str] = ..., trials: _Optional[_Iterable[int]] = ...) -> None: ...

class RenewResponse(_message.Message):
    __slots__ = ("closed",)
    CLOSED_FIELD_NUMBER: _ClassVar[int]
    closed: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, closed: _Optional[_Iterable[int]] = ...) -> None: ...

class AmendRequest(_message.Message):
    __slots__ = ("study", "trial", "metrics", "errors", "parameters", "state", "reason", "request_id")
    STUDY_FIELD_NUMBER: _ClassVar[int]
    TRIAL_FIELD_NUMBER: _ClassVar[int]
    METRICS_FIELD_NUMBER: _ClassVar[int]
    ERRORS_FIELD_NUMBER: _ClassVar[int]
    PARAMETERS_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    study: str
    trial: int
    metrics: _struct_pb2.Struct
    errors: _struct_pb2.Struct
    parameters: _struct_pb2.Struct
    state: _trial_pb2.Trial.State
    reason: str
    request_id: str
    def __init__(self, study: _Optional[str] = ..., trial: _Optional[int] = ..., metrics: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., errors: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., parameters: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., state: _Optional[_Union[_trial_pb2.Trial.State, str]] = ..., reason: _Optional[str] = ..., request_id: _Optional[str] = ...) -> None: ...

class AmendResponse(_message.Message):
    __slots__ = ("trial", "warnings")
    TRIAL_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    trial: _trial_pb2.Trial
    warnings: _containers.RepeatedCompositeFieldContainer[_trial_pb2.Warning]
    def __init__(self, trial: _Optional[_Union[_trial_pb2.Trial, _Mapping]] = ..., warnings: _Optional[_Iterable[_Union[_trial_pb2.Warning, _Mapping]]] = ...) -> None: ...

class GetTrialRequest(_message.Message):
    __slots__ = ("study", "trial")
    STUDY_FIELD_NUMBER: _ClassVar[int]
    TRIAL_FIELD_NUMBER: _ClassVar[int]
    study: str
    trial: int
    def __init__(self, study: _Optional[str] = ..., trial: _Optional[int] = ...) -> None: ...

class GetTrialResponse(_message.Message):
    __slots__ = ("trial", "amendments")
    class Amendment(_message.Message):
        __slots__ = ("before", "reason", "at")
        BEFORE_FIELD_NUMBER: _ClassVar[int]
        REASON_FIELD_NUMBER: _ClassVar[int]
        AT_FIELD_NUMBER: _ClassVar[int]
        before: _trial_pb2.Trial
        reason: str
        at: _timestamp_pb2.Timestamp
        def __init__(self, before: _Optional[_Union[_trial_pb2.Trial, _Mapping]] = ..., reason: _Optional[str] = ..., at: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...
    TRIAL_FIELD_NUMBER: _ClassVar[int]
    AMENDMENTS_FIELD_NUMBER: _ClassVar[int]
    trial: _trial_pb2.Trial
    amendments: _containers.RepeatedCompositeFieldContainer[GetTrialResponse.Amendment]
    def __init__(self, trial: _Optional[_Union[_trial_pb2.Trial, _Mapping]] = ..., amendments: _Optional[_Iterable[_Union[GetTrialResponse.Amendment, _Mapping]]] = ...) -> None: ...

class ListTrialsRequest(_message.Message):
    __slots__ = ("study", "state", "worker", "page_size", "page_token")
    STUDY_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    WORKER_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    study: str
    state: _trial_pb2.Trial.State
    worker: str
    page_size: int
    page_token: str
    def __init__(self, study: _Optional[str] = ..., state: _Optional[_Union[_trial_pb2.Trial.State, str]] = ..., worker: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListTrialsResponse(_message.Message):
    __slots__ = ("trials", "next_page_token")
    TRIALS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    trials: _containers.RepeatedCompositeFieldContainer[_trial_pb2.Trial]
    next_page_token: str
    def __init__(self, trials: _Optional[_Iterable[_Union[_trial_pb2.Trial, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class WatchRequest(_message.Message):
    __slots__ = ("study", "cursor")
    STUDY_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    study: str
    cursor: str
    def __init__(self, study: _Optional[str] = ..., cursor: _Optional[str] = ...) -> None: ...

class WatchResponse(_message.Message):
    __slots__ = ("trial", "cursor")
    TRIAL_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    trial: _trial_pb2.Trial
    cursor: str
    def __init__(self, trial: _Optional[_Union[_trial_pb2.Trial, _Mapping]] = ..., cursor: _Optional[str] = ...) -> None: ...

class BestRequest(_message.Message):
    __slots__ = ("study",)
    STUDY_FIELD_NUMBER: _ClassVar[int]
    study: str
    def __init__(self, study: _Optional[str] = ...) -> None: ...

class BestResponse(_message.Message):
    __slots__ = ("observed", "recommended", "predicted", "expected_gain", "warnings")
    class Rated(_message.Message):
        __slots__ = ("trial", "parameters", "metrics")
        class MetricsEntry(_message.Message):
            __slots__ = ("key", "value")
            KEY_FIELD_NUMBER: _ClassVar[int]
            VALUE_FIELD_NUMBER: _ClassVar[int]
            key: str
            value: _trial_pb2.Prediction
            def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_trial_pb2.Prediction, _Mapping]] = ...) -> None: ...
        TRIAL_FIELD_NUMBER: _ClassVar[int]
        PARAMETERS_FIELD_NUMBER: _ClassVar[int]
        METRICS_FIELD_NUMBER: _ClassVar[int]
        trial: int
        parameters: _struct_pb2.Struct
        metrics: _containers.MessageMap[str, _trial_pb2.Prediction]
        def __init__(self, trial: _Optional[int] = ..., parameters: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., metrics: _Optional[_Mapping[str, _trial_pb2.Prediction]] = ...) -> None: ...
    OBSERVED_FIELD_NUMBER: _ClassVar[int]
    RECOMMENDED_FIELD_NUMBER: _ClassVar[int]
    PREDICTED_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_GAIN_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    observed: _containers.RepeatedCompositeFieldContainer[_trial_pb2.Trial]
    recommended: _containers.RepeatedCompositeFieldContainer[BestResponse.Rated]
    predicted: BestResponse.Rated
    expected_gain: float
    warnings: _containers.RepeatedCompositeFieldContainer[_trial_pb2.Warning]
    def __init__(self, observed: _Optional[_Iterable[_Union[_trial_pb2.Trial, _Mapping]]] = ..., recommended: _Optional[_Iterable[_Union[BestResponse.Rated, _Mapping]]] = ..., predicted: _Optional[_Union[BestResponse.Rated, _Mapping]] = ..., expected_gain: _Optional[float] = ..., warnings: _Optional[_Iterable[_Union[_trial_pb2.Warning, _Mapping]]] = ...) -> None: ...

class PredictRequest(_message.Message):
    __slots__ = ("study", "points", "acquisition")
    STUDY_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    ACQUISITION_FIELD_NUMBER: _ClassVar[int]
    study: str
    points: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Struct]
    acquisition: _acquisition_pb2.Acquisition
    def __init__(self, study: _Optional[str] = ..., points: _Optional[_Iterable[_Union[_struct_pb2.Struct, _Mapping]]] = ..., acquisition: _Optional[_Union[_acquisition_pb2.Acquisition, _Mapping]] = ...) -> None: ...

class PredictResponse(_message.Message):
    __slots__ = ("points",)
    class Point(_message.Message):
        __slots__ = ("metrics", "feasibility", "score")
        class MetricsEntry(_message.Message):
            __slots__ = ("key", "value")
            KEY_FIELD_NUMBER: _ClassVar[int]
            VALUE_FIELD_NUMBER: _ClassVar[int]
            key: str
            value: _trial_pb2.Prediction
            def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_trial_pb2.Prediction, _Mapping]] = ...) -> None: ...
        METRICS_FIELD_NUMBER: _ClassVar[int]
        FEASIBILITY_FIELD_NUMBER: _ClassVar[int]
        SCORE_FIELD_NUMBER: _ClassVar[int]
        metrics: _containers.MessageMap[str, _trial_pb2.Prediction]
        feasibility: float
        score: float
        def __init__(self, metrics: _Optional[_Mapping[str, _trial_pb2.Prediction]] = ..., feasibility: _Optional[float] = ..., score: _Optional[float] = ...) -> None: ...
    POINTS_FIELD_NUMBER: _ClassVar[int]
    points: _containers.RepeatedCompositeFieldContainer[PredictResponse.Point]
    def __init__(self, points: _Optional[_Iterable[_Union[PredictResponse.Point, _Mapping]]] = ...) -> None: ...

class DiagnoseRequest(_message.Message):
    __slots__ = ("study",)
    STUDY_FIELD_NUMBER: _ClassVar[int]
    study: str
    def __init__(self, study: _Optional[str] = ...) -> None: ...

class DiagnoseResponse(_message.Message):
    __slots__ = ("metrics",)
    class MetricsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: DiagnoseResponse.Fit
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[DiagnoseResponse.Fit, _Mapping]] = ...) -> None: ...
    class Fit(_message.Message):
        __slots__ = ("results", "noise_sd", "importance", "r_squared", "coverage", "surprising_trials")
        class ImportanceEntry(_message.Message):
            __slots__ = ("key", "value")
            KEY_FIELD_NUMBER: _ClassVar[int]
            VALUE_FIELD_NUMBER: _ClassVar[int]
            key: str
            value: float
            def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
        RESULTS_FIELD_NUMBER: _ClassVar[int]
        NOISE_SD_FIELD_NUMBER: _ClassVar[int]
        IMPORTANCE_FIELD_NUMBER: _ClassVar[int]
        R_SQUARED_FIELD_NUMBER: _ClassVar[int]
        COVERAGE_FIELD_NUMBER: _ClassVar[int]
        SURPRISING_TRIALS_FIELD_NUMBER: _ClassVar[int]
        results: int
        noise_sd: float
        importance: _containers.ScalarMap[str, float]
        r_squared: float
        coverage: float
        surprising_trials: _containers.RepeatedScalarFieldContainer[int]
        def __init__(self, results: _Optional[int] = ..., noise_sd: _Optional[float] = ..., importance: _Optional[_Mapping[str, float]] = ..., r_squared: _Optional[float] = ..., coverage: _Optional[float] = ..., surprising_trials: _Optional[_Iterable[int]] = ...) -> None: ...
    METRICS_FIELD_NUMBER: _ClassVar[int]
    metrics: _containers.MessageMap[str, DiagnoseResponse.Fit]
    def __init__(self, metrics: _Optional[_Mapping[str, DiagnoseResponse.Fit]] = ...) -> None: ...
