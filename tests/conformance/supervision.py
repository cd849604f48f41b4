"""Summaries of every kind, hooks, and the loops that run a graph for the user."""

import glob
import io
import wave

import numpy as np
import tensorflow as tf

slim = tf.contrib.slim


def events(folder):
    """Each summary and each note about the session, as its step and what it holds."""
    tf.summary.FileWriterCache.clear()
    found = []
    for path in sorted(glob.glob(folder + "/events.*")):
        for event in tf.train.summary_iterator(path):
            values = [[v.tag, v.simple_value] for v in event.summary.value if "/sec" not in v.tag]
            if values or event.HasField("session_log"):
                found.append([event.step, values or int(event.session_log.status)])
    return found


def checkpoints(folder):
    return sorted(glob.glob(folder + "/*.index"))


def error_of(action):
    try:
        action()
    except Exception as error:
        return type(error).__name__


def descent():
    """A weight that halves at each step, and its loss."""
    weight = tf.Variable(8.0, name="weight")
    return weight, weight * weight, tf.train.GradientDescentOptimizer(0.25)


def case_tags():
    with tf.name_scope("outer"):
        tf.summary.scalar("a b:c", 1, family="group")
        tf.summary.image("one", tf.zeros([2, 1, 1, 1]), 1)
        tf.summary.image("many", tf.zeros([2, 1, 1, 3]))
        tf.summary.histogram("left out", [1], collections=["other"])
    tf.summary.text("note", tf.constant("text"))
    tf.summary.tensor_summary("raw", [1, 2], "about")
    merged, twice = tf.summary.merge_all(), tf.summary.merge(tf.get_collection("other") * 2)
    with tf.Session() as sess:
        values = tf.Summary.FromString(sess.run(merged)).value
        failures = [error_of(lambda: sess.run(t)) for t in (twice, tf.summary.scalar("v", [1]))]
    described = [
        [v.metadata.plugin_data.plugin_name, tf.make_ndarray(v.tensor)] for v in values[-2:]
    ]
    return [merged.name, [v.tag for v in values], described, failures]


def case_pixels_samples_and_extreme_histograms():
    pixels = np.float32([[0, 0.3, 2, np.nan], [-1, 0.3, 2, 0], [0, 1e-7, 0, 0]]).reshape(3, 1, 4, 1)
    tf.summary.image("image", pixels)
    tf.summary.audio("audio", [[0.5, -2, 0.3]], 8000)
    tf.summary.histogram("wide", [0, 1e-13, -3, 1e30])
    tf.summary.histogram("empty", tf.zeros([0]))
    with tf.Session() as sess:
        *images, audio, wide, empty = tf.Summary.FromString(sess.run(tf.summary.merge_all())).value
        shown = [sess.run(tf.image.decode_png(v.image.encoded_image_string)) for v in images]
    sound = wave.open(io.BytesIO(audio.audio.encoded_audio_string))
    buckets = [[list(v.histo.bucket_limit), list(v.histo.bucket)] for v in (wide, empty)]
    return [shown, sound.getframerate(), sound.readframes(9), buckets]


def case_summaries_that_write_themselves():
    step, value = tf.placeholder(tf.int64, []), tf.placeholder(tf.float32, [])
    summary = tf.contrib.summary
    with summary.create_file_writer("logs").as_default(), tf.Session() as sess:
        with summary.record_summaries_every_n_global_steps(2, step), tf.name_scope("train"):
            summary.scalar("loss", value, step=step)
        summary.initialize()
        done = [sess.run(summary.all_summary_ops(), {step: n, value: n / 2}) for n in range(3)]
        sess.run(summary.flush())
    return [np.array(done), events("logs")]


class Noting(tf.train.SessionRunHook, tf.train.CheckpointSaverListener):
    def __init__(self, fetch):
        self.fetch, self.notes = fetch, []

    def after_create_session(self, session, coord):
        self.notes.append("created")

    def before_run(self, context):
        return tf.train.SessionRunArgs({"extra": self.fetch})

    def after_run(self, context, values):
        self.notes.append(values.results)

    def after_save(self, session, step):
        self.notes.append(["saved", int(step)])

    def end(self, session, *step):
        self.notes.append(["end", len(step)])


def case_hooks_in_order():
    _, loss, optimizer = descent()
    with tf.control_dependencies([loss]):
        train = optimizer.minimize(loss, tf.train.get_or_create_global_step())
    tf.summary.scalar("loss", loss)
    fed, scaffold = tf.placeholder(tf.float32, []), tf.train.Scaffold()
    noting, final = Noting(loss + fed), tf.train.FinalOpsHook(loss)
    saving = tf.train.CheckpointSaverHook("run", None, 2, scaffold=scaffold, listeners=[noting])
    hooks = [tf.train.FeedFnHook(lambda: {fed: 0.5}), noting, saving, final]
    hooks.append(tf.train.StopAtStepHook(num_steps=5))
    options = {"save_checkpoint_secs": None, "hooks": hooks}
    with tf.train.MonitoredTrainingSession("", True, "run", scaffold, **options) as sess:
        while not sess.should_stop():
            sess.run(train)
        late = error_of(lambda: sess.run(train))
    return [noting.notes, final.final_ops_values, late, events("run"), checkpoints("run")]


def case_sessions_that_fail():
    noting, step = Noting([]), tf.train.create_global_step()
    tf.Variable(0, name="forgotten")

    def run(hook, **parts):
        with tf.train.SingularMonitoredSession([hook, noting], tf.train.Scaffold(**parts)) as sess:
            sess.run_step_fn(lambda step_context: step_context.run_with_hooks(step))

    diverging = tf.train.NanTensorHook(tf.constant(np.nan))
    failures = [error_of(lambda: run(diverging))]
    failures.append(error_of(lambda: run(diverging, init_op=step.initializer)))
    return [failures, noting.notes]


def case_supervisor_initialises_then_resumes():
    seen = []
    for _ in range(2):
        with tf.Graph().as_default():
            advance = tf.train.create_global_step().assign_add(1)
            supervisor = tf.train.Supervisor(
                logdir="run", save_model_secs=0, init_fn=lambda _: seen.append("fresh")
            )
            with supervisor.managed_session() as sess:
                seen.append(sess.run(advance))
                supervisor.saver.save(sess, supervisor.save_path, supervisor.global_step)
                raise tf.errors.OutOfRangeError(None, None, "the end of the input")
    return [seen, supervisor.should_stop(), checkpoints("run")]


def case_slim_trains_and_evaluates():
    weight, loss, optimizer = descent()
    options = {"clip_gradient_norm": 6, "gradient_multipliers": {"weight": 0.5}}
    train = slim.learning.create_train_op(loss, optimizer, **options)
    slim.learning.train(train, "run", number_of_steps=3, save_interval_secs=0)
    with tf.Graph().as_default():
        weight, _, _ = descent()
        total = tf.Variable(0.0, collections=[tf.GraphKeys.LOCAL_VARIABLES])
        tf.summary.scalar("total", total)
        tf.train.create_global_step()
        ops = {"eval_op": total.assign_add(weight), "final_op": total}
        found = slim.evaluation.evaluate_once("", "run/model.ckpt-3", "eval", 2, **ops)
    return [found, events("eval")]


def case_clusters_name_devices():
    cluster = tf.train.ClusterSpec({"ps": ["a:1", "b:1"], "worker": {1: "c:1"}})
    with tf.device(tf.train.replica_device_setter(cluster=cluster)):
        first, second = tf.Variable(1), tf.Variable(2)
        devices = [first.device, second.device, (first + second).device]
    return [
        devices,
        cluster.as_dict(),
        cluster.job_tasks("worker"),
        tf.train.replica_device_setter(),
    ]
