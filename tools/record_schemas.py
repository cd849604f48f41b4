"""Writes tf1compat/formats/schemas.toml. Run it with TensorFlow 1.15's Python."""

import os
import textwrap

import tensorflow as tf
from google.protobuf.descriptor_pb2 import FieldDescriptorProto
from tensorboard.plugins import projector
from tensorflow.core.framework import device_attributes_pb2, variable_pb2
from tensorflow.core.protobuf import (
    config_pb2,
    control_flow_pb2,
    queue_runner_pb2,
    saved_model_pb2,
    tensor_bundle_pb2,
    trackable_object_graph_pb2,
)
from tensorflow.core.util import saved_tensor_slice_pb2
from tensorflow.python.training import checkpoint_state_pb2

ROOTS = [
    saved_model_pb2.SavedModel,
    variable_pb2.VariableDef,
    queue_runner_pb2.QueueRunnerDef,
    control_flow_pb2.ControlFlowContextDef,
    checkpoint_state_pb2.CheckpointState,
    tensor_bundle_pb2.BundleHeaderProto,
    tensor_bundle_pb2.BundleEntryProto,
    saved_tensor_slice_pb2.SavedTensorSlices,
    trackable_object_graph_pb2.TrackableObjectGraph,
    tf.Event,
    projector.ProjectorConfig,
    tf.train.Example,
    tf.train.SequenceExample,
    tf.ConfigProto,
    config_pb2.CallableOptions,
    tf.RunOptions,
    tf.RunMetadata,
    device_attributes_pb2.DeviceAttributes,
]
LEFT_OUT = {"object_graph_def"}  # Only TensorFlow 2's models have one.
HEADER = """\
# The fields of TensorFlow's protocol buffers, written by tools/record_schemas.py.
# A field is name=number:type. `T[]` is repeated, `K>V` is a map, and `choice/name` is in a oneof.
"""
messages, enums, files = {}, {}, {}


def short_name(descriptor):
    return descriptor.full_name[len(descriptor.file.package) + 1 :]


def add_to_file(descriptor):
    """A real TensorBoard may register its own file, so ours of that has another name."""
    if not descriptor.containing_type:
        name = descriptor.file.name.replace("tensorboard/", "tf1compat/")
        files.setdefault(name, {})[descriptor.name] = None


def type_of(field):
    if field.enum_type:
        return add_enum(field.enum_type)
    if field.message_type:
        return add_message(field.message_type)
    return FieldDescriptorProto.Type.Name(field.type)[len("TYPE_") :].lower()


def describe(field):
    if field.message_type and field.message_type.GetOptions().map_entry:
        kind = ">".join(map(type_of, field.message_type.fields))
    else:
        kind = type_of(field) + "[]" * (field.label == field.LABEL_REPEATED)
    choice = field.containing_oneof.name + "/" if field.containing_oneof else ""
    return f"{choice}{field.name}={field.number}:{kind}"


def add_enum(enum):
    add_to_file(enum)
    enums[short_name(enum)] = [f"{value.name}={value.number}" for value in enum.values]
    return short_name(enum)


def add_message(message):
    name = short_name(message)
    if message.file.package == "google.protobuf":
        return message.full_name
    if name not in messages:
        if message.containing_type:
            add_message(message.containing_type)
        messages[name] = []
        add_to_file(message)
        messages[name] = [describe(f) for f in message.fields if f.name not in LEFT_OUT]
        for enum in message.enum_types:
            add_enum(enum)
    return name


def entry(name, words):
    key, text = f'"{name}"' if "." in name else name, " ".join(words)
    if len(key + text) <= 95:
        return f'{key} = "{text}"\n'
    return (
        f'{key} = """\n{textwrap.fill(text, 97, initial_indent="  ", subsequent_indent="  ")}"""\n'
    )


if __name__ == "__main__":
    for root in ROOTS:
        add_message(root.DESCRIPTOR)
    path = os.path.join(os.path.dirname(__file__), "..", "tf1compat", "formats", "schemas.toml")
    with open(path, "w") as file:
        file.write(HEADER)
        for title, table in ("messages", messages), ("enums", enums), ("files", files):
            file.write(f"\n[{title}]\n" + "".join(entry(*item) for item in table.items()))
