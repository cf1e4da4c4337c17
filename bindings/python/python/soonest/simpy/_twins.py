"""Classes that stand in for SimPy's events, with their attributes in native storage."""

from abc import ABCMeta
from typing import Any

from soonest import _native


class _TwinClass(ABCMeta):
    """Makes a twin class pass for its original in all but `is`."""

    _original: type

    def __eq__(cls, other: object) -> bool:
        return other is cls or other is cls._original

    def __hash__(cls) -> int:
        return hash(cls._original)

    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        return cls._original(*args, **kwargs)


def twin(original: type, *fields: str, **methods: object) -> type:
    """A subclass of `original` that stores an event's common fields and these others natively."""
    fields = ("env", "_value", "_ok", "_defused", *fields)

    def reduce(self: Any, _protocol: int) -> tuple[Any, ...]:
        stored = {name: getattr(self, name) for name in fields if hasattr(self, name)}
        return object.__new__, (original,), {**stored, "callbacks": self.callbacks, **vars(self)}

    namespace = {
        "_original": original,
        "__class__": original,
        "__module__": original.__module__,
        "__doc__": original.__doc__,
        "__reduce_ex__": reduce,
        **{name: _native.Attribute(name) for name in fields},
        **methods,
    }
    return _TwinClass(original.__name__, (_native.Event, original), namespace)
