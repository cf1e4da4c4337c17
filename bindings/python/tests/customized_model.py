"""The generated model, on classes that its seed subclasses, mixes and patches as it runs.

Every override and patch logs its calls, so native code that skips one, repeats one or makes two in
another order changes the log.
"""

import weakref
from abc import ABC
from contextlib import ExitStack
from types import FunctionType, SimpleNamespace
from unittest import mock

from random_model import Model

MODULES = ["core", "events", "resources.base", "resources.resource", "resources.store"]
# The log calls these, and they are bytecode on both sides.
UNWATCHED = {"__repr__", "_desc", "name", "todict", "__str__", "cause", "value"}
GLOBALS = {
    "heappush",
    "heappop",
    "MethodType",
    "Initialize",
    "Interruption",
    "Interrupt",
    "Preempted",
}


class Slotted:
    __slots__ = ("_count", "_now", "_ok", "extra")


class Abstract(ABC):  # noqa: B024
    pass


class Forgiving:
    def __getattr__(self, name):
        raise AttributeError(name)


class Forwarding:
    def __setattr__(self, name, value):
        super().__setattr__(name, value)


class Equal:
    __hash__ = object.__hash__

    def __eq__(self, other):
        return self is other


MIXINS = [(), (), (Slotted,), (Abstract,), (Forgiving,), (Forwarding,), (Equal,)]


def members(cls):
    """The names of a class's methods and properties that SimPy wrote."""
    return sorted(
        {
            name
            for base in cls.__mro__
            if base.__module__.startswith("simpy.")
            for name, member in vars(base).items()
            if isinstance(member, FunctionType | property) and name not in UNWATCHED
        }
    )


class CustomizedModel(Model):
    def __init__(self, simpy, *arguments):
        self.patches, self.kept, self.classes = ExitStack(), [], []
        self.modules = [eval(f"simpy.{name}", {"simpy": simpy}) for name in MODULES]
        for module in (*self.modules, simpy.resources.container):
            own = [each for each in vars(module).values() if isinstance(each, type)]
            self.classes += [each for each in own if each.__module__ == module.__name__]
        super().__init__(simpy, *arguments)

    def run(self):
        with self.patches:
            return list(super().run())

    def customize(self, simpy):
        names = {name: getattr(simpy, name) for name in simpy.__all__}
        for name, cls in names.items():
            if name not in ("Interrupt", "PriorityItem") and self.random.random() < 0.6:
                names[name] = self.subclass(cls, simpy.core.BoundClass)
        return SimpleNamespace(**names, events=simpy.events)

    def subclass(self, cls, bound_class):
        try:
            subclass = type(cls.__name__, (*self.random.choice(MIXINS), cls), {})
        except TypeError:
            # Some versions of Python cannot give slots to every class.
            subclass = type(cls.__name__, (cls,), {})
        for name in self.random.sample(members(cls), min(2, len(members(cls)))):
            setattr(subclass, name, self.logged(name, getattr(cls, name)))
        for name in ("timeout", "process", "event", "put", "get", "request", "release"):
            if hasattr(cls, name) and self.random.random() < 0.4:
                setattr(subclass, name, bound_class(self.subclass(getattr(cls, name), bound_class)))
        self.classes.append(subclass)
        return subclass

    def logged(self, name, original):
        if isinstance(original, property):
            return original.getter(self.logged(name, original.fget))

        def wrapper(*arguments, **keywords):
            self.log.append((name, [type(each).__name__ for each in arguments], list(keywords)))
            return original(*arguments, **keywords)

        return wrapper

    def patch(self, owner, name, replacement):
        self.note("patched", name)
        self.patches.enter_context(mock.patch.object(owner, name, replacement))

    def any_instance(self):
        lasting = [self.env, self.resource, self.tank, *self.ranked, *self.stores, *self.signals]
        return self.random.choice(lasting + self.processes[-3:])

    def do_patch_a_class(self):
        cls = self.random.choice([each for each in self.classes if members(each)])
        name = self.random.choice(members(cls))
        self.patch(cls, name, self.logged(name, getattr(cls, name)))
        yield self.sleep()

    def do_patch_an_instance(self):
        instance = self.any_instance()
        cls = type(instance)
        name = self.random.choice([each for each in members(cls) if callable(getattr(cls, each))])
        self.patch(instance, name, self.logged(name, getattr(instance, name)))
        yield self.sleep()

    def do_patch_a_global(self):
        module = self.random.choice(self.modules)
        for name in sorted(GLOBALS & vars(module).keys()):
            if self.random.random() < 0.5:
                self.patch(module, name, self.logged(name, getattr(module, name)))
        yield self.sleep()

    def do_undo_the_patches(self):
        self.patches.close()
        yield self.sleep()

    def do_change_how_attributes_are_stored(self):
        instance, choice = self.any_instance(), self.random.randrange(4)
        if choice == 0:
            self.note(list(vars(instance)))
        elif choice == 1:
            instance.__dict__ = dict(vars(instance))
        elif choice == 2:
            for number in range(self.random.choice([1, 40])):
                setattr(instance, f"extra{number}", number)
        else:
            instance.__class__ = type(type(instance).__name__, (type(instance),), {})
        yield self.sleep()

    def do_keep_what_could_be_reused(self):
        self.note([each() if isinstance(each, weakref.ref) else each for each in self.kept[-4:]])
        event = self.sleep()
        event.callbacks.append(self.note)
        parts = [event, event.callbacks, event.callbacks[0], self.env._queue[0]]
        self.kept.append(self.random.choice(parts))
        self.kept.append(weakref.ref(self.random.choice([self.sleep(), event.callbacks[0]])))
        yield self.sleep()
