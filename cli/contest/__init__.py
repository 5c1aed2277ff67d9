"""For contest setters: the commands `judge` and `package`, and the writing of packages."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
