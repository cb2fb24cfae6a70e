"""Building a method from its name and settings, with errors that a user can act on."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Generic, TypeAlias, TypeVar

from seeklib.base.errors import SeeklibError


@dataclass(eq=False)
class Method:
    """A way to do a task. Its settings are its dataclass fields, and `label` is its name in tables and menus."""

    label: ClassVar[str]
    random_state: int = 0

    def __post_init__(self) -> None:
        for name, value in self.settings.items():
            lowest = 1 if name == "k" else 0
            if isinstance(value, int | float) and not lowest <= value < 2**32:
                raise SeeklibError(f"{name} must be a number from {lowest} up and below 2³², not {value}.")

    @property
    def settings(self) -> dict[str, Any]:
        """Each setting's value, by name."""
        return {setting.name: getattr(self, setting.name) for setting in fields(self)}


Made = TypeVar("Made", bound=Method, covariant=True)


@dataclass(frozen=True)
class Preset(Generic[Made]):
    """A `method` class under another `label`, with other default `settings`. Call it as you would the class.

    >>> lucky = Preset(Method, "Lucky", {"random_state": 7})
    >>> lucky().label, lucky().settings, lucky(random_state=8).settings
    ('Lucky', {'random_state': 7}, {'random_state': 8})
    """

    method: type[Made]
    label: str
    settings: Mapping[str, Any]

    def __call__(self, **settings: Any) -> Made:
        made = self.method(**{**self.settings, **settings})
        vars(made)["label"] = self.label
        return made


Maker: TypeAlias = type[Made] | Preset[Made]
"""An entry of a `METHODS` table."""


def make(methods: Mapping[str, Maker[Made]], method: str, **settings: Any) -> Made:
    """The entry `method` of `methods`, built with `settings` and not yet fitted."""
    if method not in methods:
        raise SeeklibError(f"There is no method '{method}' for this task. Choose from: {', '.join(methods)}.")
    known = methods[method]().settings
    if unknown := [name for name in settings if name not in known]:
        raise SeeklibError(f"The method {method} has no setting {unknown[0]}. It has: {', '.join(known)}.")
    return methods[method](**settings)
