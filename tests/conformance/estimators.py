"""Estimators of the user's own and ready-made ones, and feature columns."""

import glob
import os

import numpy as np
import tensorflow as tf

fc, estimator, learn = tf.feature_column, tf.estimator, tf.contrib.learn
X = np.float32([[0.5, -1], [1.5, 0.25], [-0.75, 2], [2.5, 1], [0, -0.5], [1, 1.25]])
Y = np.array([0, 1, 2, 1, 0, 2])
WORDS = np.array([["a", "b"], ["c", ""], ["", ""], ["b", "b"], ["z", "a"], ["a", ""]], object)


def batches(x=None, y=Y, size=4, epochs=1):
    return estimator.inputs.numpy_input_fn({"x": X} if x is None else x, y, size, epochs, False)


def variables(model):
    return {name: model.get_variable_value(name) for name in model.get_variable_names()}


def error_of(action):
    try:
        action()
    except Exception as error:
        return type(error).__name__


def regression(features, labels, mode, params):
    guess = tf.layers.dense(features["x"], 1, name="line")[:, 0]
    if mode == estimator.ModeKeys.PREDICT:
        return estimator.EstimatorSpec(mode, {"guess": guess, "twice": 2 * guess})
    loss = tf.losses.mean_squared_error(labels, guess)
    step = tf.train.MomentumOptimizer(params["rate"], 0.5).minimize(
        loss, tf.train.get_global_step()
    )
    return estimator.EstimatorSpec(mode, None, loss, step, {"mean": tf.metrics.mean(guess)})


def custom(folder="model", warm_start_from=None, **settings):
    config = estimator.RunConfig(folder, tf_random_seed=3, **settings)
    return estimator.Estimator(regression, None, config, {"rate": 0.1}, warm_start_from)


def quiet():
    """Summaries would compile the step a second time."""
    return estimator.RunConfig("model", tf_random_seed=1, save_summary_steps=None)


def served(folder):
    """The signatures of an exported model, and what the default one gives."""
    with tf.Session(graph=tf.Graph()) as sess:
        signatures = tf.saved_model.loader.load(sess, ["serve"], folder).signature_def
        inputs, outputs = (
            signatures["serving_default"].inputs,
            signatures["serving_default"].outputs,
        )
        example = tf.train.Example()
        example.features.feature["x"].float_list.value.extend([1, 2])
        feeds = {
            t.name: X if k == "x" else [example.SerializeToString()] for k, t in inputs.items()
        }
        found = sess.run({key: tensor.name for key, tensor in outputs.items()}, feeds)
    return [
        {k: [s.method_name, sorted(s.inputs), sorted(s.outputs)] for k, s in signatures.items()},
        found,
    ]


def raw_receiver():
    fed = {"x": tf.placeholder(tf.float32, [None, 2])}
    return estimator.export.ServingInputReceiver(fed, fed)


def case_custom_estimator():
    model = custom(keep_checkpoint_max=2, save_checkpoints_steps=2)
    model.train(batches(size=3, epochs=None), steps=3).train(batches(size=3), max_steps=9)
    model.train(batches(), max_steps=5)
    predicted = list(model.predict(batches(size=3), ["guess"]))
    warm = custom("warm", estimator.WarmStartSettings("model", ".*kernel"))
    return [
        variables(model),
        model.evaluate(batches(size=3)),
        predicted,
        sorted(glob.glob("model/*.index")),
        served(model.export_saved_model("export", raw_receiver)),
        warm.evaluate(batches(size=3), steps=1, name="before"),
    ]


def case_estimators_refuse_mistakes():
    def returning(spec):
        return lambda: estimator.Estimator(spec, "model").train(batches(), steps=1)

    return [
        error_of(action)
        for action in [
            lambda: estimator.Estimator(lambda x: x),
            lambda: estimator.Estimator(lambda features: None, params={}),
            lambda: estimator.RunConfig(save_checkpoints_steps=1, save_checkpoints_secs=1),
            lambda: estimator.inputs.numpy_input_fn(X),
            lambda: batches(y=Y[1:])(),
            lambda: custom().train(batches(), steps=0),
            lambda: custom().get_variable_names(),
            lambda: custom().export_saved_model("export", raw_receiver),
            returning(lambda features, labels: None),
            returning(lambda features, labels, mode: estimator.EstimatorSpec(mode, loss=labels[0])),
            lambda: fc.input_layer({"x": X}, [fc.categorical_column_with_identity("x", 2)]),
            lambda: fc.input_layer({"x": X}, [fc.numeric_column("other")]),
            lambda: fc.bucketized_column(fc.numeric_column("x"), [2, 1]),
        ]
    ]


def case_train_and_evaluate_exports():
    exporters = [
        estimator.LatestExporter("latest", raw_receiver, exports_to_keep=1),
        estimator.FinalExporter("final", raw_receiver),
    ]
    metrics, folders = estimator.train_and_evaluate(
        custom(save_checkpoints_steps=2),
        estimator.TrainSpec(batches(size=3, epochs=None), max_steps=3),
        estimator.EvalSpec(batches(size=3), exporters=exporters, throttle_secs=0),
    )
    return [metrics, [len(os.listdir(os.path.dirname(folder))) for folder in folders]]


def case_tpu_estimator_on_a_dataset():
    tpu, sizes = tf.contrib.tpu, []

    def data(params):
        sizes.append(params["batch_size"])
        return tf.data.Dataset.from_tensor_slices(X).batch(params["batch_size"])

    def model(features, mode, params):
        total = tf.Variable(0.0, name="total")
        step = tf.group(total.assign_add(features[0, 0]), tf.train.get_global_step().assign_add(1))
        metrics = lambda x: {"mean": tf.metrics.mean(x + total)}, [features]
        return tpu.TPUEstimatorSpec(mode, features, tf.reduce_sum(features), step, metrics)

    config = tpu.RunConfig(model_dir="model", tpu_config=tpu.TPUConfig(num_shards=8))
    trainer = tpu.TPUEstimator(model, None, config, None, False, 2, 3, 6)
    trainer.train(data, max_steps=2)
    return [trainer.evaluate(data, steps=2), list(trainer.predict(data)), sizes]


def columns():
    with open("words.txt", "w") as file:
        file.write("b\na\n")
    listed = fc.categorical_column_with_vocabulary_list("words", ["a", "b", "c"])
    buckets = fc.bucketized_column(fc.numeric_column("x", 2), [0, 1])
    return [
        listed,
        buckets,
        fc.categorical_column_with_vocabulary_file("sparse", "words.txt", num_oov_buckets=2),
        fc.categorical_column_with_hash_bucket("y", 5, tf.int64),
        fc.categorical_column_with_identity("id", 2, default_value=1),
        fc.weighted_categorical_column(listed, "weights"),
        fc.crossed_column([buckets, listed, "words"], 7),
    ]


def case_feature_columns():
    places = np.argwhere(WORDS != "")
    features = {
        "x": X,
        "y": Y,
        "id": Y - 1,
        "words": WORDS,
        "weights": (abs(X) + 1) * (WORDS != ""),
    }
    features = {key: tf.constant(value) for key, value in features.items()}
    features["sparse"] = tf.SparseTensor(places, WORDS[WORDS != ""], WORDS.shape)
    kinds = listed, buckets, _, hashed, _, weighted, _ = columns()
    dense = [buckets, fc.numeric_column("y", normalizer_fn=lambda y: y * 2)]
    dense += [fc.indicator_column(each) for each in kinds if each is not weighted]
    dense += [fc.embedding_column(listed, 2), fc.embedding_column(weighted, 2, "sqrtn", max_norm=1)]
    dense += fc.shared_embedding_columns([hashed], 2)
    outputs = [fc.input_layer(features, dense), fc.linear_model(features, kinds, 2)]
    with tf.Session() as sess:
        sess.run(tf.tables_initializer())
        for variable in tf.global_variables():
            shape = variable.shape.as_list()
            variable.load(np.cos(np.arange(np.prod(shape))).reshape(shape))
        found = sess.run(outputs)
    spec = {k: type(v).__name__ for k, v in fc.make_parse_example_spec(kinds).items()}
    return [
        found,
        [str(t.shape) for t in outputs],
        sorted(v.name for v in tf.global_variables()),
        spec,
    ]


def case_deep_classifier():
    x, config = [fc.numeric_column("x", 2)], quiet()
    model = estimator.DNNClassifier([4, 3], x, None, 3, dropout=0.25, config=config)
    model.train(batches(size=6, epochs=2))
    spec = fc.make_parse_example_spec(x)
    folder = model.export_saved_model(
        "export", estimator.export.build_parsing_serving_input_receiver_fn(spec)
    )
    return [variables(model), model.evaluate(batches(size=6)), served(folder)]


def case_linear_classifier_with_weights_and_names():
    features = {"x": X, "words": WORDS, "w": np.float32([1, 2, 0.5, 1, 3, 1])}
    data = batches(features, np.array(["no", "yes"])[Y % 2], 6, 2)
    listed, buckets = columns()[:2]
    model = estimator.LinearClassifier(
        [listed, buckets], None, 2, "w", ["no", "yes"], config=quiet()
    )
    return [variables(model.train(data)), model.evaluate(data), next(model.predict(data))]


def case_wide_and_deep_regressor():
    data, listed = batches({"x": X, "words": WORDS}, X, 6, 2), columns()[0]
    deep = [fc.numeric_column("x", 2)]
    model = estimator.DNNLinearCombinedRegressor(
        None, [listed], "Ftrl", deep, "Adagrad", [3], label_dimension=2, config=quiet()
    )
    return [variables(model.train(data)), model.evaluate(data)]


def case_learn_estimator():
    def model(x, y, mode):
        guess = tf.reduce_sum(x * tf.Variable([1.0, 2.0], name="w"), 1)
        if mode == learn.ModeKeys.INFER:
            return guess, None, None
        loss = tf.reduce_mean(tf.square(guess - y))
        return (
            guess,
            loss,
            tf.train.GradientDescentOptimizer(0.1).minimize(loss, tf.train.get_global_step()),
        )

    targets, fitted = X[:, :1] * 3, learn.Estimator(model, "model")
    fitted.fit(X, targets, steps=2)
    metrics = {"error": learn.MetricSpec(tf.metrics.mean_absolute_error)}
    return [
        fitted.evaluate(X, targets, metrics=metrics),
        list(fitted.predict(input_fn=lambda: tf.constant(X))),
        learn.SKCompat(fitted).predict(X),
    ]


def case_learn_linear_models():
    unnamed = [tf.contrib.layers.real_valued_column("", 2)]
    classifier = learn.LinearClassifier(unnamed, "classifier", 3).fit(X, Y, steps=3)
    regressor = learn.LinearRegressor(unnamed, "regressor").fit(X, X[:, 0], steps=3)
    return [classifier.evaluate(X, Y), list(classifier.predict(X)), list(regressor.predict(X))]
