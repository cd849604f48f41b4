"""tf.keras's training and files, against TensorFlow 1.15's answers in fitting/."""

import json
import shutil
import sys
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
import tensorflow as tf
from fitting import programs
from fitting.programs import HERE, X, Y

from tf1compat.errors import UnsupportedError
from tf1compat.graph import nest

keras, L = tf.keras, tf.keras.layers
ANSWERS = json.loads((HERE / "answers.json").read_text())


def assert_same(found, wanted):
    nest.assert_same_structure(found, wanted)
    for ours, theirs in zip(nest.flatten(found), nest.flatten(wanted)):
        assert ours == (theirs if isinstance(theirs, str) else pytest.approx(theirs, 1e-4, 1e-5))


@pytest.mark.parametrize("program", programs.PROGRAMS)
def test_program_gives_tensorflows_answers(program):
    assert_same(programs.run(program), ANSWERS[program.__name__])


def test_tensorflows_file_trains_on_after_we_save_it_again(tmp_path):
    def program():
        keras.models.load_model(HERE / "model.h5").save(tmp_path / "模型 1.h5")
        return programs.goes_on(keras.models.load_model(tmp_path / "模型 1.h5"))

    assert_same(programs.run(program), ANSWERS["_store"])


def test_a_checkpoint_waits_for_a_subclass_to_be_built(tmp_path):
    saved, loaded = programs.Net(), programs.Net()
    for model in (saved, loaded):
        model.drop.rate = 0
        model.compile("adam", "mse")
    saved.train_on_batch(X, Y)
    saved.save_weights(tmp_path / "cp")
    loaded.load_weights(tf.train.latest_checkpoint(tmp_path))
    for model in (saved, loaded):
        model.train_on_batch(X, Y)
    np.testing.assert_equal(loaded.get_weights(), saved.get_weights())


def test_a_save_that_fails_leaves_the_earlier_file(tmp_path, monkeypatch):
    model, path = programs.small(), tmp_path / "weights.h5"
    model.save_weights(path)
    before = path.read_bytes()
    model.set_weights([weight + 1 for weight in model.get_weights()])
    monkeypatch.setattr("os.replace", mock.Mock(side_effect=KeyboardInterrupt))
    with pytest.raises(KeyboardInterrupt):
        model.save(path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]


def test_weights_that_do_not_fit_change_nothing(tmp_path):
    saved, model = (keras.Sequential([L.Dense(1, input_dim=1), L.Dense(n)]) for n in (1, 2))
    saved.save_weights(tmp_path / "a.h5")
    before = model.get_weights()
    with pytest.raises(ValueError, match="has weights of shapes"):
        model.load_weights(tmp_path / "a.h5")
    np.testing.assert_equal(model.get_weights(), before)


@pytest.mark.parametrize("kind, options", [("LSTM", {}), ("GRU", {"reset_after": True})])
def test_cudnn_weights_cross_to_plain_layers_and_back(kind, options, tmp_path):
    plain = getattr(L, kind)(2, recurrent_activation="sigmoid", **options)
    first, last = (getattr(L, f"CuDNN{kind}")(2, bias_initializer="normal") for _ in range(2))
    results, path = [], tmp_path / "a.h5"
    for layer in (first, plain, last):
        model = keras.Sequential([keras.Input([4, 3]), layer])
        if results:
            model.load_weights(path)
        model.save_weights(path)
        results.append(model.predict(X.reshape(3, 4, 3)))
    np.testing.assert_allclose(results[1:], results[:2], atol=1e-6)


def test_lambda_is_stored_as_code_only_for_the_same_python():
    scale = 3.0
    double = L.Lambda(lambda x, by: x * scale * by, (3,), arguments={"by": 2}, name="f")
    text = keras.Sequential([keras.Input([3]), double]).to_json()
    np.testing.assert_allclose(keras.models.model_from_json(text).predict(X), X * 6, 1e-6)
    foreign = text.replace(sys.implementation.cache_tag, "cpython-37")
    with pytest.raises(UnsupportedError, match="custom_objects"):
        keras.models.model_from_json(foreign)
    model = keras.models.model_from_json(foreign, {"f": lambda x, by: x + by})
    np.testing.assert_allclose(model.predict(X), X + 2)
    assert double.compute_output_shape((5, 3)) == [5, 3]


def test_fit_reports_to_the_screen_and_to_files(tmp_path, capsys):
    hooks = keras.callbacks
    logged = [hooks.CSVLogger(tmp_path / "log.csv"), hooks.TensorBoard(tmp_path / "board", 1)]
    logged.append(hooks.ModelCheckpoint(str(tmp_path / "{epoch}.h5"), period=2))
    history = programs.small().fit(X, Y, 8, 2, 1, logged, validation_data=(X, Y)).history
    (_, loss), (_, held_out) = history.values()
    lines = capsys.readouterr().out.splitlines()
    assert lines[:2] == ["Train on 12 samples, validate on 12 samples", "Epoch 1/2"]
    assert lines[-1].startswith(f"12/12 [{'=' * 30}] - ")
    assert f"/sample - loss: {loss:.4f} - val_loss: {held_out:.4f}" in lines[-1]
    assert (tmp_path / "log.csv").read_text().split()[::2] == [
        "epoch,loss,val_loss",
        f"1,{loss},{held_out}",
    ]
    assert [file.name for file in tmp_path.glob("*.h5")] == ["2.h5"]
    events = tf.train.summary_iterator(str(*(tmp_path / "board").iterdir()))
    assert "epoch_val_loss" in {value.tag for event in events for value in event.summary.value}


@pytest.mark.parametrize(
    "arguments, options, message",
    [
        ((Y, Y), {}, "to have shape"),
        ((X, X), {}, "A target array with shape"),
        ((X, Y[:5]), {}, "same number of samples"),
        ((X, Y), {"sample_weight": Y}, "temporal"),
        ((X, Y), {"class_weight": {0: 1}}, "not in `class_weight`"),
        ((iter([]), Y), {}, "neither `y`"),
    ],
)
def test_data_that_does_not_fit_is_refused(arguments, options, message):
    with pytest.raises(ValueError, match=message):
        programs.small().fit(*arguments, **options)


def test_datasets_are_read_from_kerass_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (folder := tmp_path / ".keras" / "datasets").mkdir(parents=True)
    texts, labels = np.array([[1, 9], [2]], object), np.array([0, 1])
    np.savez(folder / "imdb.npz", x_train=texts, y_train=labels, x_test=texts, y_test=labels)
    (x, y), _ = keras.datasets.imdb.load_data(num_words=6)
    assert dict(zip(y, x)) == {0: [1, 4, 2], 1: [1, 5]}


def test_get_file_checks_and_unpacks_an_archive(tmp_path):
    (tmp_path / "source" / "数据").mkdir(parents=True)
    url = Path(shutil.make_archive(tmp_path / "a", "gztar", tmp_path / "source")).as_uri()
    with pytest.raises(OSError, match="its hash is not"):
        keras.utils.get_file("数据", url, True, "0" * 32, cache_dir=tmp_path)
    assert Path(keras.utils.get_file("数据", url, True, cache_dir=tmp_path)).is_dir()


def test_applications_are_built_from_our_layers():
    model = keras.applications.VGG16(weights=None, include_top=False)
    assert isinstance(model, keras.Model) and model.count_params() == 14_714_688
    assert keras.applications.mobilenet.preprocess_input(np.array([255.0])) == 1
