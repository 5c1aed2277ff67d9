from .packages import Unsolved as Unsolved
from .packages import package_field as package_field
from .packages import package_rectangles as package_rectangles
