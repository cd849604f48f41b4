"""Write the list of op types that TensorFlow calls stateful.

Run it with TensorFlow 1.15's Python, from the project's root.
"""

import textwrap

from tensorflow.python.framework import op_def_registry

names = sorted(name for name, op in op_def_registry.get_registered_ops().items() if op.is_stateful)
with open("tf1compat/library/private/stateful_ops.txt", "w") as file:
    print(textwrap.fill(" ".join(names), 100), file=file)
