"""How use cases become methods of `Attic`, so that no way in handles a `Store`."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Concatenate, Generic, ParamSpec, TypeVar

if TYPE_CHECKING:
    from attic.store.layout import Store
    from attic.user.settings import Settings

P = ParamSpec("P")
R = TypeVar("R")


class Group:
    """Related methods of one project. It and its methods can be sent to another process."""

    def __init__(self, store: Store) -> None:
        self._store = store


class Bound(Generic[P, R]):
    """Makes a function of a `Store` a method of a `Group`, with the rest of its signature."""

    def __init__(self, function: Callable[Concatenate[Store, P], R]) -> None:
        self._function = function

    def __get__(self, group: Group, _: type) -> Callable[P, R]:
        return partial(self._function, group._store)


class UserGroup:
    """Related methods that need no project."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings


class OfUser(Generic[P, R]):
    """As `Bound`, for a function of `Settings` in a `UserGroup`."""

    def __init__(self, function: Callable[Concatenate[Settings, P], R]) -> None:
        self._function = function

    def __get__(self, group: UserGroup, _: type) -> Callable[P, R]:
        return partial(self._function, group.settings)
