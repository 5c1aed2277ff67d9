from .backtrack import Batch as Batch
from .backtrack import Problem as Problem
from .problems.api import count_solutions as count_solutions
from .problems.api import find_solution as find_solution
from .problems.results import Counted as Counted
from .problems.results import Found as Found
