"""Building a method from its name and settings, with errors that a user can act on."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, ClassVar, TypeVar

from seeklib.base.errors import SeeklibError


@dataclass(eq=False)
class Method:
    """A method's settings are its dataclass fields."""

    label: ClassVar[str]
    random_state: int = 0

    def __post_init__(self) -> None:
        for name, value in self.settings.items():
            lowest = 1 if name == "k" else 0
            if isinstance(value, int | float) and not lowest <= value < 2**32:
                raise SeeklibError(f"{name} must be a number from {lowest} up and below 2³², not {value}.")

    @property
    def settings(self) -> dict[str, Any]:
        return {setting.name: getattr(self, setting.name) for setting in fields(self)}


Made = TypeVar("Made", bound=Method)


def make(methods: Mapping[str, type[Made]], method: str, **settings: Any) -> Made:
    if method not in methods:
        raise SeeklibError(f"There is no method '{method}' for this task. Choose from: {', '.join(methods)}.")
    known = methods[method]().settings
    if unknown := [name for name in settings if name not in known]:
        raise SeeklibError(f"The method {method} has no setting {unknown[0]}. It has: {', '.join(known)}.")
    return methods[method](**settings)
