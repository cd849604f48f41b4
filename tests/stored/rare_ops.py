"""Graphs of ops that only TensorFlow's own builders and gradients make."""

import struct
import zlib

import numpy as np
import tensorflow as tf


def sample(model, change=lambda same: same):
    def write(folder):
        tf.identity_n([tf.convert_to_tensor(x) for x in tf.nest.flatten(model())], "all")
        graph_def = change(tf.get_default_graph().as_graph_def())
        tf.train.write_graph(graph_def, folder, "graph.pb", as_text=False)

    def read(folder):
        with open(f"{folder}/graph.pb", "rb") as file:
            (op,) = tf.import_graph_def(tf.GraphDef.FromString(file.read()), None, ["all"])
        return tf.Session().run(op.outputs)

    return write, read


def wave(*shape):
    return tf.constant(np.sin(1 + np.arange(np.prod(shape)) ** 2).reshape(shape), tf.float32)


def with_gradients():
    found = []

    def add(function, *inputs):
        y = function(*inputs)
        found.append([y, tf.gradients(tf.sin(y), inputs)])

    def pooling_slopes(x):
        return tf.gradients(tf.nn.max_pool(x, 2, 2, "SAME") ** 2, x)[0]

    image, ones = wave(1, 4, 4, 1), [1] * 4
    labels = tf.SparseTensor([[0, 0], [0, 1], [1, 0]], [0, 1, 1], [2, 2])
    add(lambda x: tf.nn.ctc_loss(labels, x, [4, 3]), wave(4, 2, 3))
    add(lambda x: tf.accumulate_n([x, x * x]), wave(3))
    add(lambda x: tf.contrib.nn.nth_element(x, 1, True), wave(2, 3))
    for pool in tf.nn.fractional_max_pool, tf.nn.fractional_avg_pool:
        add(lambda x, pool=pool: pool(x, [1, 1.3, 1.3, 1], True, True, True, 1, 2)[0], image)
    add(lambda x: tf.contrib.image.rotate(x, 0.4, "BILINEAR"), image)
    add(lambda x, b: tf.image.crop_and_resize(x, abs(b), [0], [2, 2]), image, wave(1, 4))
    add(lambda x, w: tf.nn.dilation2d(x, w, ones, ones, "SAME"), image, wave(2, 2, 1))
    add(tf.fake_quant_with_min_max_vars, wave(9), tf.constant(-0.5), tf.constant(0.6))
    add(pooling_slopes, image)
    add(lambda a: tf.igamma(a + 2, 1.5), wave(2))
    for kind in tf.quint8, tf.qint8:
        levels = tf.bitcast(tf.constant([0, 51, 130, 255], tf.uint8), kind)
        found += [
            tf.dequantize(levels, -1.1, 4, m) for m in ("MIN_COMBINED", "MIN_FIRST", "SCALED")
        ]
    ids = tf.constant(np.arange(12).reshape(3, 2, 2), tf.int32)
    tree = tf.contrib.seq2seq.gather_tree(ids, ids % 3 % 2, [3, 2], 9)
    return [found, tree, tf.parallel_stack([wave(2), -wave(2)])]


def old_arrays():
    """TensorFlow 1.15 can no longer build these, so they are made from those of version 3."""
    array = tf.TensorArray(tf.float32, 3)
    start = tf.TensorArray(tf.float32, handle=array.handle, flow=tf.constant(0.0))

    def step(i, array):
        return i + 1, array.write(i, wave(2) * tf.to_float(i))

    return tf.while_loop(lambda i, _: i < 3, step, [0, start])[1].gather([2, 1])


def as_version_2(graph_def):
    graph_def.versions.producer = 15
    for node in graph_def.node:
        node.op = node.op.replace("V3", "V2")
        if node.op == "TensorArrayV2":
            del node.attr["identical_element_shapes"]
        if node.op == "Enter" and node.attr["T"].type == tf.resource.as_datatype_enum:
            node.attr["T"].type = tf.string.as_datatype_enum
    return graph_def


def png(random, colours, depth, **chunks):
    channels = {0: 1, 2: 3, 4: 2, 6: 4}[colours]
    rows = b"".join(bytes([kind]) + random.bytes(4 * channels * depth // 8) for kind in range(5))
    header = struct.pack(">IIBBBBB", 4, 5, depth, colours, 0, 0, 0)
    data = b"\x89PNG\r\n\x1a\n"
    for kind, body in {"IHDR": header, **chunks, "IDAT": zlib.compress(rows), "IEND": b""}.items():
        data += struct.pack(">I", len(body)) + kind.encode() + body
        data += struct.pack(">I", zlib.crc32(kind.encode() + body))
    return data


def media():
    from tensorflow.python.ops import gen_audio_ops as audio

    random, image, gamma = np.random.RandomState(0), tf.image, struct.pack(">I", 45455)
    pixels = random.randint(0, 256, (2, 7, 3)).astype(np.uint8)
    jpeg = tf.Session().run(image.encode_jpeg(pixels))
    options = {}, {"dct_method": "INTEGER_ACCURATE"}, {"fancy_upscaling": False}, {"ratio": 8}
    found = [image.decode_jpeg(jpeg, **chosen) for chosen in options]
    found += [image.decode_png(png(random, kind, 16), dtype=tf.uint16) for kind in (2, 4)]
    found += [image.decode_png(png(random, 2, depth, gAMA=gamma), 1) for depth in (8, 16)]
    found += [image.decode_png(png(random, 0, 2, tRNS=b"\0\1", zTXt=b"a\0\0damaged"), 4)]
    found += [image.decode_png(image.encode_png(pixels * np.uint16(255)), dtype=tf.uint16)]
    header = struct.pack("<2sIIIIiiHHI20x", b"BM", 70, 0, 54, 40, 2, 2, 1, 32, 0)
    found += [image.decode_bmp(header + random.bytes(16))]

    boxes, scores = (
        np.float32(random.rand(1, 40, 1, 4)),
        np.float32(random.randint(4, size=(1, 40, 2))),
    )
    found += [image.non_max_suppression(boxes[0, :, 0], scores[0, :, 0], 20)]
    found += image.combined_non_max_suppression(boxes, scores, 12, 15, 0.3)

    sound = audio.decode_wav(audio.encode_wav(wave(150, 1) * 1.1, 8000), 1, 160)
    powers = audio.audio_spectrogram(sound.audio, 60, 50, True)
    return [found, sound.audio[::16], powers[0, 0], audio.mfcc(powers, 8000, 3500, 20, 8, 5)]
