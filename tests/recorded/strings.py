import numpy as np
import tensorflow as tf
from recorded.harness import fed

LINES = ["a b,,c ", "", " héllo\twörld", ","]
GRID = [["a", "b", "c"], ["d", "", "f"]]
SIZES = [*range(10), 15, 16, 17, 32, 33, 64, 65, 127, 128, 129, 300]
BLOBS = [bytes((7 * i + 200) % 256 for i in range(size)) for size in SIZES]
PATTERNS = [r"\pL+", r"[[:punct:]\s]", r"(\w) (\w)", "b*", r"\x{e9}|$", r"[^\p{Ll}]", r"\Q,,\E"]

CASES = dict(
    as_string=lambda: [
        tf.as_string(fed([1, -20]), width=4, fill="0"),
        tf.as_string(fed([1.5, -1e-7, np.inf])),
        tf.as_string(fed(2.5), 2, True),
        tf.as_string([1e10, 0.1], shortest=True, width=7),
        tf.as_string([True, False]),
        tf.as_string(1 + 2j, 1),
    ],
    to_number=lambda: [
        tf.string_to_number(fed([" 1.5 ", "-1e3", "inf", "0x1f", ".5"])),
        tf.strings.to_number([["-7", "012"]], tf.int64),
    ],
    not_a_number=lambda: tf.string_to_number(fed(["1.5"]), tf.int32),
    too_large=lambda: tf.string_to_number(fed(["3000000000"]), tf.int32),
    buckets=lambda: [
        tf.string_to_hash_bucket_fast(BLOBS, 2**63 - 1),
        tf.string_to_hash_bucket(BLOBS, 2**63 - 1),
        tf.string_to_hash_bucket_strong(BLOBS, 2**63 - 1, [12, 2**40]),
    ],
    base64=lambda: [
        tf.encode_base64(BLOBS[:5]),
        tf.decode_base64(tf.encode_base64(BLOBS[:5], True)),
    ],
    bad_base64=lambda: tf.decode_base64(fed("a+b/")),
    join=lambda: [
        tf.string_join([fed(LINES), "x", LINES], "-"),
        tf.reduce_join(fed(GRID)),
        tf.reduce_join(fed(GRID), [0, 1], separator="."),
        tf.reduce_join(GRID, -1, True),
        tf.reduce_join(tf.zeros([2, 0], tf.string), 1),
        tf.strings.unsorted_segment_join(GRID, [2, 2], 3, ":"),
        fed(LINES) + "!",
    ],
    split=lambda: [
        tf.string_split(fed(LINES)),
        tf.string_split(fed(LINES), ", ", False),
        tf.string_split(fed(LINES), ""),
        tf.strings.split(fed(LINES)),
        tf.strings.split(fed(LINES), ",", 1),
        tf.strings.split(fed(LINES), maxsplit=1),
        tf.strings.split(["a--b"], "--"),
    ],
    split_scalar=lambda: tf.string_split("a b"),
    edit=lambda: [
        tf.string_strip(fed(LINES)),
        tf.strings.upper(LINES),
        tf.strings.lower("ÉA", "utf-8"),
        [tf.strings.length(LINES, unit=unit) for unit in ("BYTE", "UTF8_CHAR")],
        tf.substr(fed(LINES), 0, 3, unit="UTF8_CHAR"),
        tf.substr("thirteen", [1, -3, 8], [3, 9, 1]),
    ],
    substr_outside=lambda: tf.substr(fed(["ab"]), 3, 1),
    regex=lambda: [
        [tf.regex_replace(fed(LINES), pattern, r"<\0>") for pattern in PATTERNS],
        tf.regex_replace(LINES, fed("(l)(l)?"), r"\2\\\1", False),
        tf.strings.regex_full_match(LINES, r".*\bw.*|"),
    ],
    bad_regex=lambda: tf.regex_replace(fed("a"), "(", ""),
    format=lambda: [
        tf.strings.format("{} and {}", [tf.reshape(tf.range(28), [2, 2, 7]), fed("x")]),
        tf.strings.format("{}{}{}", [[0.1, 1 / 3, 2e9], GRID, [True]], summarize=-1),
    ],
)
