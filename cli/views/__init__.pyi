from .atlas import plot_atlas as plot_atlas
from .charts import plot_bounds as plot_bounds
from .charts import plot_lengths as plot_lengths
from .charts import plot_longest as plot_longest
from .films import save_trace as save_trace
from .report import write_report as write_report
from .terminal import trace_text as trace_text
