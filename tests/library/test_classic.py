"""What cannot be recorded from TensorFlow: its mini-batch k-means races, and its forests differ."""

import numpy as np
import pytest
import tensorflow as tf
from tensorflow.contrib.tensor_forest.python import tensor_forest


@pytest.mark.parametrize(
    ("period", "expected"),
    [(1, [[1], [2], [3]]), (2, [[0], [0], [3]])],  # The first center counts as a point if period=1.
)
def test_a_mini_batch_center_is_a_running_mean_published_once_a_period(period, expected):
    x = tf.placeholder(tf.float32, [None, 1])
    model = tf.contrib.factorization.KMeans(x, 2, [[0], [99]], "squared_euclidean", True, period)
    *_, start, step = model.training_graph()
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        session.run(start, {x: [[0]]})
        for point, center in zip([2, 4, 6], expected):
            session.run(step, {x: [[point]]})
            np.testing.assert_allclose(session.run("clusters:0"), [center, [99]], 1e-6)


def test_a_saver_keeps_a_forest(tmp_path):
    data = np.random.RandomState(0).rand(300, 2).astype(np.float32)
    params = tensor_forest.ForestHParams(3, 5, num_classes=2, num_features=2, base_random_seed=1)
    forest = tensor_forest.RandomForestGraphs(params)
    step, answer = forest.training_graph(data, data[:, 1] > 0.5), forest.inference_graph(data)[0]
    saver = tf.train.Saver()
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        for _ in range(6):
            session.run(step)
        before, size, shares = session.run(
            [answer, forest.average_size(), forest.feature_importances()]
        )
        path = saver.save(session, str(tmp_path / "forest"))
    assert size == 5 and shares[1] > shares[0]
    with tf.Session() as session:
        saver.restore(session, path)
        np.testing.assert_allclose(session.run(answer), before, 1e-6)
