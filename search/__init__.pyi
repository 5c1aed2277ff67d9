from .backtrack import Batch as Batch
from .backtrack import Problem as Problem
from .problems import Counted as Counted
from .problems import Found as Found
from .problems import count_solutions as count_solutions
from .problems import find_solution as find_solution
