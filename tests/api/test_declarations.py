"""Declared refusals, and public calls whose answers come from TensorFlow 1.15."""

import inspect
import pickle

import numpy as np
import pytest
import tensorflow as tf
from tensorflow.python.ops import gen_array_ops, gen_nn_ops

from tf1compat.declarations import declare
from tf1compat.errors import UnsupportedError


@declare(refuses="k hook others", instead="Slice it.")
def example(x, k=0, hook=None, **others):
    return x


def test_a_refused_argument_may_only_have_its_default():
    assert example(1, np.int32(0), hook=None, more=False) == 1
    assert inspect.getfullargspec(example).args == ["x", "k", "hook"]
    for name, value in dict(k=1, hook=print, more=2).items():
        with pytest.raises(UnsupportedError, match=rf"`{name}` of example. Slice it"):
            example(1, **{name: value})
    with pytest.raises(UnsupportedError, match="`k`"):
        example(1, tf.constant(0))


def test_generated_modules_have_the_plain_ops():
    _, slope = gen_nn_ops.softmax_cross_entropy_with_logits([[0.0, 0.0]], [[1.0, 0.0]])
    assert tf.Session().run(slope).tolist() == [[-0.5, 0.5]]
    assert gen_array_ops.shape(slope, tf.int64).dtype == tf.int64
    assert [part.shape for part in gen_array_ops.split(1, slope, 2)] == [(1, 1), (1, 1)]


def test_a_misspelt_option_is_an_error():
    options = tf.data.Options()
    options.experimental_threading.private_threadpool_size = 2
    with pytest.raises(AttributeError, match="experimental_determinstic"):
        options.experimental_determinstic = False


def test_loosely_typed_values():
    words, tiled = tf.constant(["tea", "é".encode()]), tf.tile([7], np.array([2.5]))
    assert [x.tolist() for x in tf.Session().run([words, tiled])] == [[b"tea", b"\xc3\xa9"], [7, 7]]
    with pytest.raises(TypeError):
        tf.gather([1], np.zeros(1))


def test_tables_from_one_file_are_one_resource(tmp_path):
    (tmp_path / "words").write_text("a\nb\n")
    first, second = (tf.contrib.lookup.index_table_from_file(f"{tmp_path}/words") for _ in "12")
    with tf.Session() as session:
        session.run(first.initializer)
        assert session.run(second.lookup(tf.constant("b"))) == 1
        session.run(tf.tables_initializer())


def test_optimizers_derive_directly_from_the_base():
    kinds = tf.train.AdamOptimizer, tf.train.ProximalAdagradOptimizer
    assert {kind.__base__ for kind in kinds} == {tf.train.Optimizer}
    assert type("Mine", kinds[:1], {}).__base__ is kinds[0]


def settings():
    return tf.contrib.training.HParams(a=1, b=[1.0], c="x", d=True)


@pytest.mark.parametrize(
    "text, expected",
    {
        "a = 3 , c=a b,b=[1 2,3]": "a=3,b=[1.0, 2.0, 3.0],c=a b,d=True",
        "c=,d=false,": "a=1,b=[1.0],c=,d=False",
        "c=a=b],d=2": "a=1,b=[1.0],c=a=b],d=True",
    }.items(),
)
def test_hparams_parse(text, expected):
    assert str(pickle.loads(pickle.dumps(settings())).parse(text)) == expected


@pytest.mark.parametrize("text", "a=1,a=2|a=x|z=1|a|b=1|a=[1]|b[0]=1|c=[a|b=[1]x| a=1".split("|"))
def test_hparams_refuse(text):
    with pytest.raises(ValueError):
        settings().parse(text)
