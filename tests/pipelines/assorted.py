import numpy as np
import tensorflow as tf
from pipelines.harness import outcome, started
from tensorflow.contrib.tensor_forest.python import tensor_forest
from tensorflow.python import debug  # noqa: F401 (programs import it without using it)
from tensorflow.python.ops import control_flow_ops, gen_nn_ops, resources

POINTS = np.random.RandomState(0).rand(8, 2).astype(np.float32) * 3
CENTERS = np.float32([[1, 0], [1, 2], [-9, -9]])


def rough(values):
    return tf.nest.map_structure(lambda x: np.round(np.float64(x), 3) + 0.0, values)


def clustered(batches, steps, **options):
    with tf.Graph().as_default():
        x = tf.placeholder(tf.float32, [None, 2])
        *found, start, step = tf.contrib.factorization.KMeans(x, 3, **options).training_graph()
        with started() as session:
            begun = [session.run(start, {x: batch}) for batch in batches]
            for _ in range(steps):
                session.run(step, {x: POINTS})
            state = session.run({v.name: v for v in tf.global_variables()})
            return begun, rough([state, session.run(found, {x: POINTS})])


def case_kmeans():
    return [
        clustered([POINTS[:2], POINTS[2:], POINTS], 2),
        clustered([POINTS], 2, distance_metric="cosine", initial_clusters=CENTERS),
        outcome(lambda: clustered([POINTS[:2]], 0, initial_clusters="kmeans_plus_plus")),
        outcome(lambda: clustered([], 0, distance_metric="manhattan")),
    ]


def case_kmeans_estimator():
    points = np.float32([[0, 0], [0, 1], [50, 0], [50, 3], [0, 90]])

    def once():
        return tf.data.Dataset.from_tensors(points).repeat(3)

    model = tf.contrib.factorization.KMeansClustering(
        3, "model", "kmeans_plus_plus", use_mini_batch=False
    )
    centers = model.train(once).cluster_centers()
    return rough([centers[list(model.predict_cluster_index(once))], model.score(once)])


def case_forest():
    generator, log = np.random.RandomState(0), []
    x, y = tf.placeholder(tf.float32, [None, 3]), tf.placeholder(tf.float32, [None])
    for regression in False, True:
        sizes = {"num_classes": 2 - regression, "num_features": 3, "regression": regression}
        params = tensor_forest.ForestHParams(3, 41, base_random_seed=1, **sizes).fill()
        with tf.variable_scope(f"forest{regression}"), tf.container(f"forest{regression}"):
            forest = tensor_forest.RandomForestGraphs(params)
        step, loss = forest.training_graph(x, y), forest.training_loss(x, y)
        answer = forest.inference_graph(x)
        with started() as session:
            session.run(resources.initialize_resources(resources.shared_resources()))
            for index, data in enumerate(generator.rand(40, 200, 3)):
                feed = {x: data, y: data[:, 0] > 0.3}
                session.run(step, feed)
                if index == 0 and not regression:
                    log.append(rough(session.run([loss, answer[0][0]], feed)))
            found = session.run(answer, feed)
            right = np.mean((found[0][:, -1] > 0.5) == feed[y])
            log.append([right > 0.95, session.run(loss) < -9, [part.shape for part in found]])
        tf.get_default_graph().clear_collection(tf.GraphKeys.RESOURCES)
    return log, tensor_forest.ForestHParams(
        num_classes=2, num_features=784
    ).fill().num_splits_to_consider


def case_switch_and_merge():
    x, pick = tf.constant([1.0, 2.0]), tf.placeholder(tf.int32, [])
    taken = [control_flow_ops.switch(x, tf.equal(pick, i))[1] for i in range(3)]
    y, index = control_flow_ops.merge([t * (i + 2) for i, t in enumerate(taken)])
    no, yes = control_flow_ops.switch(y, pick > 0)
    z = control_flow_ops.merge([-no, yes[:1]])[0]
    with started() as session:
        return [session.run([y, index, z], {pick: i}) for i in range(3)], y.shape


def case_raw_ops():
    x = tf.reshape(tf.range(-3.0, 5.0), [1, 2, 4, 1])
    window = [1, 2, 2, 1]
    pooled = tf.raw_ops.MaxPool(input=x, ksize=window, strides=window, padding="VALID")
    back = gen_nn_ops.max_pool_grad(x, pooled, pooled, window, window, "VALID")
    with started() as session:
        found = session.run([back, gen_nn_ops.relu_grad(x + 9, x)])
    return found, outcome(lambda: tf.raw_ops.Nothing)


def case_profile():
    ones = {"kernel_initializer": tf.ones_initializer()}
    x = tf.layers.conv2d(tf.placeholder(tf.float32, [2, 8, 8, 3]), 4, 3, **ones)
    x = tf.reshape(tf.layers.max_pooling2d(x, 2, 2), [2, 36])
    tf.nn.softmax(tf.layers.dense(x, 5, **ones))
    builder, analyzer = tf.profiler.ProfileOptionBuilder, tf.contrib.tfprof.model_analyzer
    quiet = builder(builder.float_operation()).with_empty_output().build()
    sizes = analyzer.print_model_analysis(
        tf.get_default_graph(), tfprof_options=analyzer.TRAINABLE_VARS_PARAMS_STAT_OPTIONS
    )
    return sizes.total_parameters, tf.profiler.profile(options=quiet).total_float_ops


def case_clipping_optimizer():
    w = tf.Variable([3.0, 4.0])
    optimizer = tf.train.GradientDescentOptimizer(0.5)
    step = tf.contrib.estimator.clip_gradients_by_norm(optimizer, 2.0).minimize(tf.nn.l2_loss(w))
    with started() as session:
        return session.run(step), session.run(w)
