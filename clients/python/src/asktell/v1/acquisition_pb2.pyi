from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Acquisition(_message.Message):
    __slots__ = ("max_unc", "ei", "lcb", "rovr", "mean", "thompson", "pims", "mes", "jes", "ivr")
    class MaxUnc(_message.Message):
        __slots__ = ("weights",)
        class WeightsEntry(_message.Message):
            __slots__ = ("key", "value")
            KEY_FIELD_NUMBER: _ClassVar[int]
            VALUE_FIELD_NUMBER: _ClassVar[int]
            key: str
            value: float
            def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
        WEIGHTS_FIELD_NUMBER: _ClassVar[int]
        weights: _containers.ScalarMap[str, float]
        def __init__(self, weights: _Optional[_Mapping[str, float]] = ...) -> None: ...
    class Ei(_message.Message):
        __slots__ = ("xi",)
        XI_FIELD_NUMBER: _ClassVar[int]
        xi: float
        def __init__(self, xi: _Optional[float] = ...) -> None: ...
    class Lcb(_message.Message):
        __slots__ = ("kappa", "delta")
        KAPPA_FIELD_NUMBER: _ClassVar[int]
        DELTA_FIELD_NUMBER: _ClassVar[int]
        kappa: float
        delta: float
        def __init__(self, kappa: _Optional[float] = ..., delta: _Optional[float] = ...) -> None: ...
    class Rovr(_message.Message):
        __slots__ = ("samples", "regularization")
        SAMPLES_FIELD_NUMBER: _ClassVar[int]
        REGULARIZATION_FIELD_NUMBER: _ClassVar[int]
        samples: int
        regularization: float
        def __init__(self, samples: _Optional[int] = ..., regularization: _Optional[float] = ...) -> None: ...
    class Ivr(_message.Message):
        __slots__ = ()
        def __init__(self) -> None: ...
    class Mean(_message.Message):
        __slots__ = ()
        def __init__(self) -> None: ...
    class Thompson(_message.Message):
        __slots__ = ()
        def __init__(self) -> None: ...
    class Pims(_message.Message):
        __slots__ = ()
        def __init__(self) -> None: ...
    class Mes(_message.Message):
        __slots__ = ("samples",)
        SAMPLES_FIELD_NUMBER: _ClassVar[int]
        samples: int
        def __init__(self, samples: _Optional[int] = ...) -> None: ...
    class Jes(_message.Message):
        __slots__ = ("samples",)
        SAMPLES_FIELD_NUMBER: _ClassVar[int]
        samples: int
        def __init__(self, samples: _Optional[int] = ...) -> None: ...
    MAX_UNC_FIELD_NUMBER: _ClassVar[int]
    EI_FIELD_NUMBER: _ClassVar[int]
    LCB_FIELD_NUMBER: _ClassVar[int]
    ROVR_FIELD_NUMBER: _ClassVar[int]
    MEAN_FIELD_NUMBER: _ClassVar[int]
    THOMPSON_FIELD_NUMBER: _ClassVar[int]
    PIMS_FIELD_NUMBER: _ClassVar[int]
    MES_FIELD_NUMBER: _ClassVar[int]
    JES_FIELD_NUMBER: _ClassVar[int]
    IVR_FIELD_NUMBER: _ClassVar[int]
    max_unc: Acquisition.MaxUnc
    ei: Acquisition.Ei
    lcb: Acquisition.Lcb
    rovr: Acquisition.Rovr
    mean: Acquisition.Mean
    thompson: Acquisition.Thompson
    pims: Acquisition.Pims
    mes: Acquisition.Mes
    jes: Acquisition.Jes
    ivr: Acquisition.Ivr
    def __init__(self, max_unc: _Optional[_Union[Acquisition.MaxUnc, _Mapping]] = ..., ei: _Optional[_Union[Acquisition.Ei, _Mapping]] = ..., lcb: _Optional[_Union[Acquisition.Lcb, _Mapping]] = ..., rovr: _Optional[_Union[Acquisition.Rovr, _Mapping]] = ..., mean: _Optional[_Union[Acquisition.Mean, _Mapping]] = ..., thompson: _Optional[_Union[Acquisition.Thompson, _Mapping]] = ..., pims: _Optional[_Union[Acquisition.Pims, _Mapping]] = ..., mes: _Optional[_Union[Acquisition.Mes, _Mapping]] = ..., jes: _Optional[_Union[Acquisition.Jes, _Mapping]] = ..., ivr: _Optional[_Union[Acquisition.Ivr, _Mapping]] = ...) -> None: ...

class Genetic(_message.Message):
    __slots__ = ("population", "crossover_probability", "blend_alpha", "mutation_probability", "evaluation_ratio")
    POPULATION_FIELD_NUMBER: _ClassVar[int]
    CROSSOVER_PROBABILITY_FIELD_NUMBER: _ClassVar[int]
    BLEND_ALPHA_FIELD_NUMBER: _ClassVar[int]
    MUTATION_PROBABILITY_FIELD_NUMBER: _ClassVar[int]
    EVALUATION_RATIO_FIELD_NUMBER: _ClassVar[int]
    population: int
    crossover_probability: float
    blend_alpha: float
    mutation_probability: float
    evaluation_ratio: float
    def __init__(self, population: _Optional[int] = ..., crossover_probability: _Optional[float] = ..., blend_alpha: _Optional[float] = ..., mutation_probability: _Optional[float] = ..., evaluation_ratio: _Optional[float] = ...) -> None: ...
