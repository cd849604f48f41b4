"""Write tf1compat/graph/signatures.tsv: the inputs, outputs and attributes of each op type.

Run it with TensorFlow 1.15's Python, from the project's root.
"""

import json

import tensorflow as tf
from tensorflow.python.framework import op_def_registry

TABLE = "tf1compat/graph/signatures.tsv"


def plain(value, kind):
    """An AttrValue as JSON data."""
    if kind.startswith("list"):
        return [v.decode() if isinstance(v, bytes) else v for v in items(value.list, kind[5:-1])]
    if kind == "shape":
        shape = tf.TensorShape(value.shape)
        return None if shape.ndims is None else shape.as_list()
    if kind in ("tensor", "func"):
        return None
    item = getattr(value, {"string": "s", "type": "type"}.get(kind, kind[0]))
    return item.decode() if isinstance(item, bytes) else item


def items(values, kind):
    return getattr(values, {"string": "s", "type": "type", "shape": "shape"}.get(kind, kind[0]))


def argument(arg):
    dtype = arg.type_attr or arg.type_list_attr or arg.type
    return [arg.name, dtype, arg.number_attr or bool(arg.type_list_attr), arg.is_ref]


def attribute(attr):
    allowed = attr.allowed_values.list
    row = [attr.name, attr.type, list(allowed.type) or [s.decode() for s in allowed.s]]
    return [*row, plain(attr.default_value, attr.type)] if attr.HasField("default_value") else row


def main():
    with open(TABLE, "w") as table:
        for name, op in sorted(op_def_registry.get_registered_ops().items()):
            row = [
                [argument(arg) for arg in op.input_arg],
                [argument(arg) for arg in op.output_arg],
                [attribute(attr) for attr in op.attr],
            ]
            print(name, json.dumps(row, separators=(",", ":")), sep="\t", file=table)


if __name__ == "__main__":
    main()
