import base64

import numpy as np
import tensorflow as tf
from recorded.harness import f, fed, full, positive, wave

image = tf.image
BOXES = np.float32([[0, 0, 0.6, 0.6], [0.6, 0.7, 0.1, 0.1], [0.5, 0.5, 1, 1], [0, 0, 0.6, 0.3]])
SCORES = np.float32([0.9, 0.8, 0.3, 0.7])
FILES = dict(
    palette="iVBORw0KGgoAAAANSUhEUgAAAAMAAAACAgMAAADgGo6JAAAADFBMVEX/AAAAyAkBAgNaWvrgFXUzAAAA"
    "AnRSTlP/AOW3MEoAAAAMSURBVHicY5BguAAAARwA6fyVSQoAAAAASUVORK5CYII=",
    deep="iVBORw0KGgoAAAANSUhEUgAAAAMAAAACEAAAAADoj+WFAAAAFklEQVR4nGNgYGTU+f+fQVmDkYGBAQAU"
    "agJ524lm/AAAAABJRU5ErkJggg==",
    gif="R0lGODdhAwACAIEAAP8AAADICQECA1pa+iwAAAAAAwACAAAICQABBBAwIACAgAAsAAAAAAMAAgCB/wAA"
    "AMgJAQIDWlr6CAkABwQQICBAgIAAOw==",
    bmp="Qk1OAAAAAAAAADYAAAAoAAAAAwAAAAIAAAABABgAAAAAABgAAADEDgAAxA4AAAAAAAAAAAAA+lpaCcgA"
    "AAD/AAAAAAD/CcgAAwIBAAAA",
)
FILES = {kind: base64.b64decode(text) for kind, text in FILES.items()}


def octets(*shape):
    return fed(np.uint8(wave(*shape) * 127 + 128), shape=shape)


def unit(*shape):
    return positive(*shape) * 0.8


def frozen(*tensors):
    return [tf.stop_gradient(x) for x in tensors]


def resized(function, **options):
    return [function(f(1, 3, 7, 1), [5, 3], **options), function(f(1, 3, 4, 1), [1, 7], True)]


def unsized(*shape):
    return fed(wave(*shape), shape=[None] * len(shape))


CASES = dict(
    resizing=lambda: [
        resized(image.resize_bilinear),
        resized(image.resize_nearest_neighbor),
        resized(image.resize_bicubic),
        frozen(*resized(image.resize_area)),
    ],
    centres=lambda: [
        getattr(image, f"resize_{kind}")(wave(1, 3, 7, 1), [5, 3], half_pixel_centers=True)
        for kind in ("bilinear", "nearest_neighbor", "bicubic")
    ],
    resize_images=lambda: [
        image.resize_images(octets(2, 3, 1), [3, fed(2)]),
        image.resize_images(octets(2, 3, 1), [2, 3]),
        image.resize(octets(1, 2, 4, 1), [3, 6], 1, preserve_aspect_ratio=True),
        image.resize_image_with_pad(octets(2, 4, 1), 5, 3),
    ],
    shapeless=lambda: image.resize_images(fed(wave(2, 2, 1), shape=None), [3, 3]),
    crop_and_resize=lambda: [
        image.crop_and_resize(
            f(2, 4, 3, 2), fed(BOXES * 1.1 + 0.01), [0, 1, 1, 0], [2, 3], "bilinear", 9
        ),
        image.crop_and_resize(f(1, 4, 3, 1), BOXES[:2], [0, 0], [1, 2], "nearest"),
    ],
    geometry=lambda: [
        image.crop_to_bounding_box(f(2, 3, 4, 1), 1, fed(1), 2, 2),
        image.pad_to_bounding_box(f(2, 2, 1), 1, 0, 4, 3),
        image.resize_image_with_crop_or_pad(unsized(5, 2, 1), 2, 5),
        image.central_crop(full(5, 7, 1), 0.5),
        image.central_crop(unsized(5, 7, 1), 0.5),
        image.flip_up_down(f(1, 2, 2, 1)),
        image.flip_left_right(fed(wave(2, 2, 1), shape=None)),
        image.rot90(full(2, 3, 1), fed(3)),
        image.rot90(full(1, 2, 2, 1), 1),
    ],
    crop_outside=lambda: image.crop_to_bounding_box(full(3, 4, 1), 2, 0, 2, 2),
    crop_outside_later=lambda: image.crop_to_bounding_box(f(3, 4, 1), 2, 0, 2, 2),
    types=lambda: [
        [image.convert_image_dtype(octets(3), t) for t in (tf.float32, tf.int16, tf.int8)],
        image.convert_image_dtype(wave(5) * 2, tf.uint8, True),
        image.adjust_brightness(octets(1, 2, 3), 0.3),
        image.per_image_standardization(octets(2, 2, 1)),
        image.rgb_to_grayscale(octets(1, 2, 3)),
        image.grayscale_to_rgb(octets(1, 2, 1)),
    ],
    colours=lambda: [
        image.per_image_standardization(f(2, 2, 2, 1)),
        image.adjust_gamma(unit(1, 2, 3), 0.5, 2),
        [
            g(f(2, 3))
            for g in (image.rgb_to_yiq, image.yiq_to_rgb, image.rgb_to_yuv, image.yuv_to_rgb)
        ],
        frozen(
            image.rgb_to_hsv(unit(9, 3)),
            image.hsv_to_rgb(unit(9, 3)),
            image.adjust_hue(f(2, 3, 3), -0.3),
            image.adjust_saturation(unit(2, 3, 3), 1.7),
            image.adjust_contrast(f(2, 2, 2, 2), 0.5),
        ),
    ],
    random=lambda: [
        [image.random_flip_left_right(wave(1, 2, 1), seed) for seed in range(1, 5)],
        image.random_flip_up_down(wave(5, 2, 1, 1), 1),
        image.random_brightness(wave(1, 1, 3), 0.2, 1),
        image.random_contrast(wave(1, 2, 3), 0.5, 1.5, 1),
        image.random_hue(wave(1, 1, 3), 0.2, 1),
        image.random_saturation(abs(wave(1, 1, 3)), 0.5, 1.5, 1),
        [
            image.sample_distorted_bounding_box([37, 50, 3], BOXES[None, 2:], s, 2, 0.7)
            for s in range(6)
        ],
    ],
    measures=lambda: [
        image.total_variation(f(2, 3, 3, 1)),
        image.image_gradients(full(1, 2, 3, 1)),
        image.sobel_edges(f(1, 2, 3, 2)),
        image.psnr(unit(2, 2, 2, 1), unit(2, 2, 2, 1), 1.0),
        image.ssim(unit(1, 4, 4, 2), unit(1, 4, 4, 2), 1.0, 3),
    ],
    multiscale=lambda: image.ssim_multiscale(
        *(tf.constant(abs(wave(7, 6, 1)) ** power) for power in (1, 2)), 1.0, (0.4, 0.6), 3
    ),
    warps=lambda: frozen(
        tf.contrib.image.rotate(full(2, 3, 4, 1), [0.5, -2.0]),
        tf.contrib.image.translate(full(3, 4), [0.5, -1.25], "BILINEAR"),
    ),
    boxes=lambda: [
        image.non_max_suppression(fed(BOXES), SCORES, 3, 0.55),
        image.non_max_suppression(BOXES[[0, 3]], SCORES[:2], 3, 0.5),
        image.non_max_suppression(BOXES[:0], SCORES[:0], 3),
        image.non_max_suppression_padded(BOXES, SCORES, 4, 0.4, 0.3, True),
        image.non_max_suppression_with_scores(BOXES, SCORES, 4, 0.55, 0.1, 0.5),
        image.non_max_suppression_overlaps([[1, 0.9], [0.1, 1]], SCORES[:2], 2),
        image.draw_bounding_boxes(tf.zeros([1, 5, 6, 3]), BOXES[None] * 1.4 - 0.3),
    ],
    decoding=lambda: [
        [image.decode_png(fed(FILES["palette"]), channels) for channels in (0, 3, 4)],
        image.decode_png(FILES["deep"], dtype=tf.uint16),
        image.decode_png(FILES["deep"], 3),
        image.decode_jpeg(FILES["palette"], 3),
        image.decode_gif(FILES["gif"]),
        image.decode_bmp(FILES["bmp"]),
        [image.decode_image(fed(FILES[kind]), dtype=tf.float32) for kind in ("gif", "bmp")],
        image.decode_image(FILES["gif"], expand_animations=False),
        image.is_jpeg(FILES["gif"]),
    ],
    round_trips=lambda: [
        image.decode_png(image.encode_png(octets(2, 3, 4))),
        image.extract_jpeg_shape(image.encode_jpeg(octets(9, 3, 3))),
        tf.shape(image.decode_jpeg(image.encode_jpeg(octets(9, 17, 3)), 1, 4)),
        tf.shape(image.decode_and_crop_jpeg(image.encode_jpeg(octets(9, 9, 1)), [1, 2, 3, 4])),
    ],
    not_an_image=lambda: image.decode_jpeg(fed("text")),
    truncated=lambda: image.decode_png(fed(FILES["deep"][:45])),
)
