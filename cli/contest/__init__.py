"""For contest setters: the commands `judge` and `package`, and the writing of packages."""

from typing import TYPE_CHECKING

from ...models.lazy import lazy_names

if TYPE_CHECKING:
    from .packages import Unsolved, package_field, package_rectangles

__all__ = ["Unsolved", "package_field", "package_rectangles"]

__getattr__ = lazy_names(__name__)
