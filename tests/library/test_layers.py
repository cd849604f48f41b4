"""Layers, Keras models and slim, where they hold state or touch files."""

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st

keras, slim = tf.keras, tf.contrib.slim
pytestmark = pytest.mark.usefixtures("interpreted")


def test_a_model_predicts_in_batches_with_the_weights_it_was_given():
    model = keras.Sequential([keras.layers.Dense(1, input_dim=2), keras.layers.Dropout(0.9)])
    model.set_weights([np.array([[1.0], [10.0]]), np.array([0.5])])
    rows = np.arange(10.0).reshape(5, 2)
    np.testing.assert_allclose(model.predict(rows, batch_size=2), rows @ [[1], [10]] + 0.5)
    assert model.predict(rows[:0]).shape == (0, 1)
    with pytest.raises(ValueError, match="shapes"):
        model.set_weights([np.zeros((2, 1))])


def test_a_subclassed_model_is_built_by_predict_or_by_hand():
    class Net(keras.Model):
        def __init__(self):
            super().__init__()
            self.dense = keras.layers.Dense(3, kernel_initializer="ones")

        def call(self, x):
            return self.dense(x)

    assert Net().predict(np.ones((1, 2))).tolist() == [[2, 2, 2]]
    net = Net()
    net.build((None, 4))
    assert net.count_params() == 15


def test_summary():
    model, lines = keras.Sequential([keras.Input([4]), keras.layers.BatchNormalization()]), []
    model.summary(print_fn=lines.append)
    assert lines[4] == "batch_normalization (BatchNo (None, 4)                 16        "
    assert lines[6:9] == ["Total params: 16", "Trainable params: 8", "Non-trainable params: 8"]


def test_a_stateful_rnn_carries_on_until_it_is_reset():
    ones = {"kernel_initializer": "ones", "recurrent_initializer": "ones"}
    adder = keras.layers.SimpleRNN(1, "linear", stateful=True, batch_input_shape=(1, 2, 1), **ones)
    model, steps = keras.Sequential([adder]), np.ones((1, 2, 1))
    assert [model.predict(steps).item() for _ in range(2)] == [2, 4]
    model.reset_states()
    assert model.predict(steps).item() == 2
    assert len(model.weights) == 3


def test_recurrent_dropout_drops_the_same_inputs_at_every_step():
    cell = {"kernel_initializer": "ones", "recurrent_initializer": "zeros", "dropout": 0.5}
    layer = keras.layers.SimpleRNN(1, "linear", return_sequences=True, **cell)
    outputs = keras.backend.eval(layer(tf.ones([64, 3, 1]), training=True))
    assert set(outputs.ravel()) == {0, 2}
    assert (outputs == outputs[:, :1]).all()


def test_the_learning_phase_can_be_fed():
    x = keras.Input([50])
    run = keras.backend.function(
        [x, keras.backend.learning_phase()], [keras.layers.Dropout(0.5)(x)]
    )
    assert [set(run([np.ones((1, 50)), on])[0][0]) for on in (0, 1)] == [{1}, {0, 2}]


@given(st.lists(st.lists(st.integers(1, 9), max_size=4), min_size=1))
def test_padding_loses_nothing(sequences):
    padded = keras.preprocessing.sequence.pad_sequences(sequences)
    assert [row[row > 0].tolist() for row in padded] == sequences


def test_metrics_add_up_over_batches():
    x, y = tf.placeholder(tf.float32), tf.placeholder(tf.float32)
    metrics = tf.metrics.mean_squared_error(x, y), slim.metrics.streaming_covariance(x, y)
    values, updates = slim.metrics.aggregate_metrics(*metrics)
    a, b = np.array([[1.0, 4, 2, 8, 5], [3, 1, 0, 9, 9]])
    with tf.Session() as session:
        session.run(tf.local_variables_initializer())
        for part in (slice(2), slice(2, None)):
            session.run(updates, {x: a[part], y: b[part]})
        expected = [np.mean((a - b) ** 2), np.cov(a, b)[0, 1]]
        np.testing.assert_allclose(session.run(values), expected, rtol=1e-6)


def test_assigning_from_a_checkpoint(tmp_path):
    kept = tf.Variable([1.0, 2.0], name="kept")
    with tf.Session() as session:
        session.run(kept.initializer)
        path = tf.train.Saver().save(session, str(tmp_path / "model"))
    both = [kept, tf.Variable(0.0, name="new")]
    with tf.Session() as session:
        slim.assign_from_checkpoint_fn(path, both, ignore_missing_vars=True)(session)
        assert session.run(kept).tolist() == [1, 2]
    with tf.Session() as session:
        session.run(*slim.assign_from_checkpoint(path, {"kept": kept}))
        assert session.run(kept).tolist() == [1, 2]
    with pytest.raises(ValueError, match=r"missing variable \[new\]"):
        slim.assign_from_checkpoint(path, both)


def test_a_data_provider_decodes_examples(tmp_path):
    image, example = np.arange(6, dtype=np.uint8).reshape(2, 1, 3), tf.train.Example()
    with tf.Session() as session:
        encoded = session.run(tf.image.encode_png(image))
    example.features.feature["image/encoded"].bytes_list.value.append(encoded)
    example.features.feature["tags"].int64_list.value.extend([4, 5])
    with tf.python_io.TFRecordWriter(str(tmp_path / "part-0")) as writer:
        writer.write(example.SerializeToString())
    features = {"tags": tf.VarLenFeature(tf.int64)}
    features |= {
        f"image/{key}": tf.FixedLenFeature((), tf.string, "") for key in ("encoded", "format")
    }
    items = {"image": slim.tfexample_decoder.Image(), "tags": slim.tfexample_decoder.Tensor("tags")}
    decoder = slim.tfexample_decoder.TFExampleDecoder(features, items)
    dataset = slim.dataset.Dataset(str(tmp_path / "part-*"), tf.TFRecordReader, decoder, 1, {})
    provider = slim.dataset_data_provider.DatasetDataProvider(dataset, num_epochs=1)
    with tf.Session() as session:
        session.run(tf.local_variables_initializer())
        for thread in tf.train.start_queue_runners(session):
            thread.join()
        found, tags = session.run(provider.get(["image", "tags"]))
    assert (found.tolist(), tags.tolist()) == (image.tolist(), [4, 5])


def test_analyze_vars(capsys):
    assert slim.model_analyzer.analyze_vars([tf.get_variable("w", [2, 3])], True) == (6, 24)
    assert "w:0 (float32_ref 2x3) [6, bytes: 24]" in capsys.readouterr().out


def test_vgg_has_the_published_number_of_weights():
    logits, ends = slim.nets.vgg.vgg_16(tf.placeholder(tf.float32, [None, 224, 224, 3]))
    assert slim.model_analyzer.analyze_vars(tf.model_variables())[0] == 138_357_544
    assert ends["vgg_16/fc8"] is logits
    assert ends["vgg_16/conv5/conv5_3"].shape.as_list() == [None, 14, 14, 512]
