"""Who proposes: the search engines, the runner for long jobs, and the way in for any problem."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
