import collections

import numpy as np
import tensorflow as tf
from pipelines.harness import drain, elements, outcome, run, shapes, started, write

D, X = tf.data.Dataset, tf.data.experimental
Pair = collections.namedtuple("Pair", "a b")
GRID = np.arange(10, dtype=np.float32).reshape(5, 2)


def each(*datasets):
    return [elements(dataset) for dataset in datasets]


def ragged(count=6):
    return D.range(count).map(lambda n: tf.fill([n * 5 % 7], n))


def case_graph_seed_reaches_draws_after_a_branch():
    def augmented(x):
        x = tf.image.random_flip_left_right(x)
        x = tf.cond(x[0, 0, 0] > 0, lambda: x + tf.random_uniform([]), lambda: -x)
        return tf.image.random_brightness(x, 0.3)

    tf.set_random_seed(5)
    return elements(D.from_tensors(GRID[:1, :, None]).repeat(8).map(augmented).batch(4))


def failing():
    return D.from_tensor_slices(["1", "x", "3", "4", "y", "6"]).map(tf.string_to_number)


def case_sources():
    return each(
        D.from_tensors((1, [2.0, 3.0], {"s": "a"})),
        D.from_tensor_slices({"x": GRID, "y": Pair(list("abcde"), [True] * 5)}).batch(3),
        D.from_tensor_slices(np.zeros((0, 2))).repeat(),
        D.range(7, 1, -2),
        D.range(1, 2, 0),
        X.Counter(3, 2, tf.int32).take(3),
        X.RandomDataset(3).take(3),
    )


def case_bad_arguments():
    return [
        outcome(lambda: D.from_tensor_slices(([1, 2], [3]))),
        outcome(lambda: D.from_tensor_slices(1)),
        outcome(lambda: D.zip([D.range(2), D.range(2)])),
        outcome(lambda: D.range(2).concatenate(D.from_tensors(1.0))),
        outcome(lambda: D.range(2).filter(lambda x: x)),
        outcome(lambda: D.range(2).flat_map(lambda x: x)),
        outcome(lambda: D.range(2).padded_batch(2, [None])),
        outcome(lambda: D.range(2).padded_batch(2, [], 0)),
        outcome(lambda: D.from_tensors(tf.placeholder(tf.int32)).make_one_shot_iterator()),
        each(D.range(2).batch(0), D.range(2).shuffle(0), D.range(2).shard(2, 2)),
    ]


def case_seeded_shuffles():
    numbers = D.range(8)
    shuffled = numbers.shuffle(4, 3)
    return each(
        numbers.shuffle(8, 3).repeat(3).batch(8),
        numbers.shuffle(20, 0).batch(8).repeat(2),
        shuffled.repeat(3).batch(8),
        shuffled.repeat(2).repeat(2).batch(8),
        shuffled.batch(8).repeat(3),
        numbers.shuffle(4, 3, False).repeat(2).batch(8),
        numbers.repeat(2).shuffle(5, 3).batch(16),
        numbers.apply(X.shuffle_and_repeat(4, 3, 3)).batch(8),
        numbers.shuffle(1, 3).batch(8),
        numbers.shuffle(4, tf.constant(9, tf.int64)).batch(8),
        D.zip((shuffled, shuffled)).batch(8).repeat(2),
        D.range(2).flat_map(lambda _: numbers.shuffle(4, 3)).batch(8),
        D.range(300).shuffle(100, 1).skip(290).batch(10),
    )


def case_graph_seed_reaches_shuffles_and_maps():
    tf.set_random_seed(5)
    data = D.from_tensor_slices((GRID, GRID)).map(lambda x, y: x + y).shuffle(5).batch(5)
    draws = D.range(3).map(lambda n: tf.random_uniform([], 0, 1000, tf.int32)).repeat(2).batch(6)
    iterator = D.zip((data, draws)).prefetch(1).make_initializable_iterator()
    item, after = iterator.get_next(), tf.random_uniform([2])
    with started() as session:
        return [[session.run(iterator.initializer), session.run([item, after])] for _ in range(2)]


def case_selection():
    numbers = D.range(7)
    return each(
        numbers.skip(2).take(3),
        numbers.skip(-1),
        numbers.take(-1).shard(3, 1),
        numbers.repeat(0),
        numbers.filter(lambda x: tf.equal(x % 3, 0)).enumerate(5),
        numbers.take(2).batch(2, True).concatenate(numbers.batch(3, True)),
        D.zip({"a": numbers, "b": (numbers.skip(4), D.from_tensors("s").repeat())}).batch(2),
        numbers.apply(X.take_while(lambda x: x < 2)),
        numbers.map(lambda x: x // 3).apply(X.unique()),
        numbers.cache().repeat(2).batch(14),
        numbers.batch(4).cache("saved").repeat(2),
        X.choose_from_datasets([numbers.take(1), numbers.skip(4)], D.range(2).repeat()),
    )


def case_maps():
    table = tf.constant(GRID)
    return each(
        D.from_tensor_slices(Pair(GRID, GRID)).map(lambda p: [p.a + p.b, 1, [1, 2]]).batch(4),
        D.range(3).map(lambda i: {"row": table[i], "text": tf.as_string(i)}, 2).prefetch(-1),
        D.range(4).map(lambda i: tf.cond(i > 1, lambda: i * 10, lambda: -i)),
        D.range(3).map(lambda i: tf.while_loop(lambda n: n < 5, lambda n: n * 2 + 1, [i])).batch(2),
        D.range(4).map(lambda i: tf.py_func(np.arange, [i], tf.int64), 3),
        D.range(5).apply(X.map_and_batch(lambda i: tf.one_hot(i, 3), 2, drop_remainder=True)),
        D.range(4).apply(X.scan([1], lambda s, x: (tf.concat([s, s], 0), tf.size(s)))),
    )


def case_variables_in_maps():
    old, new = tf.Variable(1.0), tf.Variable(1.0, use_resource=True)
    iterator = D.range(3).map(lambda _: (old + 0, new + 0)).make_initializable_iterator()
    item = iterator.get_next()
    with started() as session:
        session.run(iterator.initializer)
        first = session.run(item)
        session.run([old.assign(2.0), new.assign(2.0)])
        return first, session.run(item)[1]


def case_padding():
    words = D.from_tensor_slices(["a b", "c", "d e f"]).map(lambda s: tf.string_split([s]).values)
    return each(
        ragged().batch(2),
        ragged().padded_batch(4, [None], tf.constant(-1, tf.int64)),
        ragged().padded_batch(2, [5], drop_remainder=True),
        ragged(2).padded_batch(2, tf.constant([-1], tf.int64)),
        words.map(lambda w: (w, tf.size(w))).padded_batch(2, (tf.TensorShape([None]), ())),
        ragged(3).map(lambda x: {"x": x[None]}).padded_batch(3, {"x": [2, None]}),
    )


def case_nesting():
    def copies(n):
        return D.from_tensors(n).repeat(n * 2 % 5)

    def windows(*arguments):
        return D.range(7).window(*arguments).flat_map(lambda window: window.batch(9))

    return each(
        D.range(4).flat_map(copies).batch(20),
        D.range(7).interleave(copies, 3, 2).batch(20),
        D.range(7).interleave(copies, 2, num_parallel_calls=2).batch(20),
        D.range(7).apply(X.parallel_interleave(copies, 2, 2)).batch(20),
        windows(3),
        windows(3, 2, 1, True),
        windows(3, 1, 2),
        windows(2, 3),
        D.from_tensor_slices((GRID, GRID)).window(2).flat_map(lambda *parts: D.zip(parts)),
        D.from_tensor_slices(GRID).batch(2).unbatch(),
        D.range(5).apply(tf.contrib.data.sliding_window_batch(3, window_shift=2)),
    )


def case_groups():
    def buckets(**options):
        return ragged(7).apply(X.bucket_by_sequence_length(tf.size, [3, 7], [2, 3, 1], **options))

    reducer = X.Reducer(lambda key: key * 100, lambda total, x: total + x, lambda total: -total)
    return each(
        D.range(11).apply(X.group_by_window(lambda x: -x % 3, lambda key, w: w.batch(9), 3)),
        buckets(),
        buckets(pad_to_bucket_boundary=True),
        D.range(7).apply(X.group_by_reducer(lambda x: x % 2, reducer)),
    )


def case_reductions():
    return [
        run(D.range(5).reduce((np.int64(0), 1.0), lambda s, x: (s[0] + x, s[1] * 2))),
        [run(X.get_single_element(D.range(count))) for count in range(3)],
    ]


def case_sparse_elements():
    matrix = tf.SparseTensor([[0, 1], [2, 0], [2, 2]], [1.0, 2.0, 3.0], [3, 4])
    rows = D.from_tensor_slices(matrix)
    return each(rows, rows.batch(2), rows.batch(2).unbatch(), rows.map(tf.sparse_tensor_to_dense))


def case_errors_do_not_end_a_pipeline():
    return each(
        failing(),
        failing().batch(2),
        failing().prefetch(2),
        failing().apply(X.ignore_errors()).batch(3),
    )


def case_generators():
    def pairs(count, text):
        for i in range(count):
            yield {"n": [i] * i}, text

    def broken():
        yield 1
        raise KeyError("lost")

    types = {"n": tf.float32}, tf.string
    return each(
        D.from_generator(pairs, types, ({"n": [None]}, []), (3, "é")).repeat(2),
        D.from_generator(lambda: ["a", b"b\0"], tf.string),
        D.from_generator(lambda: [[1, 2]], tf.int32, [3]),
        D.from_generator(lambda: [1], (tf.int32, tf.int32)),
        D.from_generator(broken, tf.int32),
    )


def case_reinitializable_iterator():
    iterator = tf.data.Iterator.from_structure(tf.int64, [None])
    item = iterator.get_next()
    log = [shapes(item), outcome(lambda: iterator.make_initializer(D.range(2)))]
    with started() as session:
        log.append(outcome(lambda: session.run(item)))
        for dataset in D.range(3).batch(2), D.range(6).shuffle(6, 1).repeat(2).batch(6):
            session.run(iterator.make_initializer(dataset))
            log.append(drain(session, item))
    return log


def case_feedable_iterator():
    handle = tf.placeholder(tf.string, [])
    item = tf.data.Iterator.from_string_handle(handle, tf.int64, []).get_next()
    datasets = D.range(9), D.range(10, 19), D.from_tensors(1.0)
    with started() as session:
        a, b, c = session.run([d.make_one_shot_iterator().string_handle() for d in datasets])
        return [outcome(lambda x=x: session.run(item, {handle: x})) for x in (a, b, a, c, "no")]


def case_optional():
    optional = X.get_next_as_optional(D.range(1, 3).make_one_shot_iterator())
    item = tf.cond(optional.has_value(), optional.get_value, lambda: tf.constant(-1, tf.int64))
    with started() as session:
        return drain(session, item, most=4)


def case_files():
    names = [write("a.txt", b"1\r\n\n3"), write("b.txt", b"4\n5\n"), write("c.txt", b"")]
    return each(
        tf.data.TextLineDataset(names),
        tf.data.TextLineDataset(D.list_files("*.txt", False), num_parallel_reads=2).batch(9),
        D.list_files(["a*", "[bc].txt"], seed=2),
        D.list_files("*.none"),
        tf.data.FixedLengthRecordDataset(write("d", b"Habcdef\0FF"), 3, 1, 3),
    )


def case_py_function():
    def describe(text, number):
        return text.numpy().upper(), number.numpy() * 2

    pairs = D.from_tensor_slices((["a", "b"], GRID[:2]))
    return elements(pairs.map(lambda *x: tf.py_function(describe, x, [tf.string, tf.float32])))


def case_effects_that_no_result_needs():
    calls, count = [], tf.Variable(0, use_resource=True)
    effects = [
        lambda x: tf.Assert(x < 2, [x]),
        lambda x: tf.check_numerics(1 / tf.to_float(x), "inverse"),
        lambda x: tf.py_func(calls.append, [x], []),
        lambda x: tf.py_func(calls.append, [-x], [], stateful=False),
        lambda x: tf.gather([1], x),
    ]
    seen = each(*(D.range(3).map(lambda x, f=f: (f(x), x)[1]) for f in effects))
    counting = D.range(3).map(
        lambda x: (tf.cond(x > 0, lambda: count.assign_add(1), count.value), x)[1]
    )
    iterator = counting.batch(3).make_initializable_iterator()
    with started() as session:
        session.run(iterator.initializer)
        return seen, calls, session.run(iterator.get_next()), session.run(count)
