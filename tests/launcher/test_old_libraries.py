"""Installed libraries of TensorFlow 1's time get the old names, and current ones do not."""

import importlib.metadata

import numpy as np
import tensorflow as tf
from launching import command, write


def installed(name, metadata, source):
    info = f"site-packages/{name}-1.0.dist-info"
    return {
        f"site-packages/{name}.py": source,
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\n{metadata}\n",
        f"{info}/RECORD": f"{name}.py,,\n",
    }


def test_a_library_is_dated_by_the_pythons_that_it_names(tmp_path):
    probe = "import collections, numpy; print(hasattr(collections, 'Sized'), hasattr(numpy, 'int'))"
    files = {
        **installed("aged", "Classifier: Programming Language :: Python :: 3.6", probe),
        **installed("named", "Classifier: Programming Language :: Python :: 3.12", probe),
        **installed("bounded", "Requires-Python: <4,>=3.9", probe),
        **installed("told", "Requires-Python: >=3.9", "from fractions import gcd; print(gcd)"),
        "a.py": "import aged, named, bounded, fractions; fractions.gcd = 'mine'; import told",
    }
    write(tmp_path, files)
    printed = command(tmp_path, "run", "a.py", path=[tmp_path / "site-packages"]).stdout
    assert printed == "True True\nFalse False\nFalse False\nmine\n"


def test_h5py_returns_strings_as_they_were_stored(tmp_path):
    import h5py

    with h5py.File(tmp_path / "a.h5") as file:
        file.attrs.update(raw="é".encode(), text="é", names=[b"a", b"bc"])
        file["words"], file.attrs["layers"] = "é", [b"a", b"bc"]
        assert file.attrs["layers"].dtype == "S2"
        assert (file.attrs["raw"], file.attrs.get("text")) == ("é".encode(), "é")
        assert file.attrs["names"].tolist() == [b"a", b"bc"] and file["words"].value == "é"
        assert isinstance(file, h5py.File)


def test_results_are_plain_arrays():
    assert type(tf.Session().run(tf.ones([3, 1]))) is np.ndarray


def test_the_package_database_has_tensorflow():
    import pkg_resources

    assert importlib.metadata.version("tensorflow") == tf.__version__
    assert pkg_resources.get_distribution("tensorflow").version == tf.__version__


def test_flags_before_1_5_are_plain_values(tmp_path):
    script = """
        import tensorflow as tf
        FLAGS = tf.app.flags.FLAGS
        tf.app.flags.DEFINE_float("rate", 1, ""), tf.app.flags.DEFINE_boolean("fast", False, "")
        FLAGS.extra = [1]
        print(FLAGS.__flags, vars(FLAGS)["__flags"] == FLAGS.__flags)"""
    write(tmp_path, {"a.py": script})
    printed = command(tmp_path, "run", "--tf-version", "1.2", "a.py", "--fast").stdout
    assert printed == "{'rate': 1, 'fast': True, 'extra': [1]} True\n"


def test_descriptors_that_are_built_by_hand():
    from google.protobuf import descriptor, descriptor_pb2, message, reflection, symbol_database

    spec = descriptor_pb2.FileDescriptorProto(name="old_box.proto", package="old")
    spec.message_type.add(name="Box").field.add(name="size", number=1, type=5, label=1)
    file = descriptor.FileDescriptor(name=spec.name, serialized_pb=spec.SerializeToString())
    field = descriptor.FieldDescriptor(name="size", full_name="old.Box.size", is_extension=False)
    box = descriptor.Descriptor(name="Box", full_name="old.Box", fields=[field])
    file.message_types_by_name["Box"], box.fields_by_name["size"]._options = box, None
    symbol_database.Default().RegisterFileDescriptor(file)
    Box = reflection.GeneratedProtocolMessageType("Box", (message.Message,), {"DESCRIPTOR": box})
    assert Box.FromString(b"\x08\x03").size == 3
