"""Boxes as (top, left, bottom, right): choosing among them, drawing them and sampling them."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from tf1compat.graph import dtypes, shapes
from tf1compat.graph.build import apply
from tf1compat.graph.evaluation import Evaluator, require
from tf1compat.graph.nodes import Operation, Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.image import ties
from tf1compat.ops.randomness import philox, random

_COLORS = [
    [1, 1, 0, 1],
    [0, 0, 1, 1],
    [1, 0, 0, 1],
    [0, 1, 0, 1],
    [0.5, 0, 0.5, 1],
    [0.5, 0.5, 0, 1],
    [0.5, 0, 0, 1],
    [0, 0, 0.5, 1],
    [0, 1, 1, 1],
    [1, 0, 1, 1],
]


def _areas(boxes: Array) -> Array:
    return np.maximum(boxes[..., 2:] - boxes[..., :2], 0).prod(-1)


def _shared_areas(boxes: Array, box: Array) -> Array:
    return _areas(np.hstack([np.maximum(boxes, box)[:, :2], np.minimum(boxes, box)[:, 2:]]))


def _suppress(
    overlaps: Callable[[int], Array],
    scores: Array,
    count: Array,
    limit: Any,
    least: Any,
    sigma: Any = 0,
    is_sorted: bool = False,
) -> tuple[Array, Array]:
    """The chosen places and their scores. `overlaps` compares one box with all."""
    scores = scores.copy()
    chosen: list[Any] = []
    waiting = np.flatnonzero(scores > least)
    waiting = ties.by_quicksort(scores, waiting) if is_sorted else waiting
    pick = (lambda scores, waiting: waiting[0]) if is_sorted else ties.by_heap(scores, waiting)
    while len(chosen) < count and len(waiting):
        chosen.append(best := pick(scores, waiting))
        waiting = waiting[waiting != best]
        shares = overlaps(best)[waiting]
        if sigma:
            scores[waiting] *= np.exp(-0.5 / sigma * shares * shares)
        waiting = waiting[(shares < limit) & (scores[waiting] > least)]
    return np.array(chosen, np.int32), scores[chosen]


def _by_iou(
    boxes: Array, scores: Array, count: Array, limit: Any, least: Any = -np.inf, sigma: Any = 0
) -> tuple[Array, Array]:
    require(0 <= limit <= 1, "iou_threshold must be in [0, 1]")
    require(
        boxes.shape == (*scores.shape, 4), "boxes must have 4 columns, and a row for each score"
    )
    return _suppress(_iou_of(boxes), scores, count, limit, least, sigma)


def _iou_of(boxes: Array) -> Callable[[int], Array]:
    boxes = np.sort(boxes.reshape(-1, 2, 2), 1).reshape(-1, 4)
    areas = _areas(boxes)

    def overlaps(best: int) -> Array:
        shared = _shared_areas(boxes, boxes[best])
        return np.where(shared > 0, shared / (areas + areas[best] - shared), 0)

    return overlaps


def _padded(op: Operation, *inputs: Array, pad_to_max_output_size: bool) -> list[Array]:
    found = _by_iou(*inputs)[: len(op.outputs) - 1]
    extra = (inputs[2] - len(found[0])) * pad_to_max_output_size
    return [*(np.pad(part, (0, extra)) for part in found), len(found[0])]


def _chosen_shape(
    op: Operation, boxes: Tensor, scores: Tensor, count: Tensor, *_: Tensor
) -> list[Dims]:
    shapes.merge(rules.ranked(boxes, 2)[:1], rules.ranked(scores, 1))
    dims = (rules.known(count) if op.attrs.get("pad_to_max_output_size") else None,)
    return [dims] if len(op.outputs) == 1 else [*[dims] * (len(op.outputs) - 1), ()]


define(
    "NonMaxSuppression",
    lambda boxes, scores, count, *, iou_threshold: _by_iou(boxes, scores, count, iou_threshold)[0],
    _chosen_shape,
    host=True,
)
define(
    "NonMaxSuppressionV2 NonMaxSuppressionV3", lambda *x: _by_iou(*x)[0], _chosen_shape, host=True
)
define("NonMaxSuppressionV4 NonMaxSuppressionV5", _padded, _chosen_shape, host=True)
define(
    "NonMaxSuppressionWithOverlaps",
    lambda overlaps, *rest: _suppress(lambda best: overlaps[:, best], *rest)[0],
    _chosen_shape,
    host=True,
)


def non_max_suppression(
    boxes: TensorLike,
    scores: TensorLike,
    max_output_size: TensorLike,
    iou_threshold: TensorLike = 0.5,
    score_threshold: TensorLike = -math.inf,
    name: str | None = None,
) -> Tensor:
    """The places of the best boxes, without those that overlap a better one too much."""
    with name_scope(name, "non_max_suppression", [boxes, scores]):
        return apply(
            "NonMaxSuppressionV3", boxes, scores, max_output_size, iou_threshold, score_threshold
        )


def non_max_suppression_padded(
    boxes: TensorLike,
    scores: TensorLike,
    max_output_size: TensorLike,
    iou_threshold: TensorLike = 0.5,
    score_threshold: TensorLike = -math.inf,
    pad_to_max_output_size: bool = False,
    name: str | None = None,
) -> tuple[Tensor, ...]:
    """`non_max_suppression`, perhaps padded with zeros, and the number chosen."""
    inputs = boxes, scores, max_output_size, iou_threshold, score_threshold
    return tuple(
        apply(
            "NonMaxSuppressionV4", *inputs, pad_to_max_output_size=pad_to_max_output_size, name=name
        )
    )


def non_max_suppression_with_scores(
    boxes: TensorLike,
    scores: TensorLike,
    max_output_size: TensorLike,
    iou_threshold: TensorLike = 0.5,
    score_threshold: TensorLike = -math.inf,
    soft_nms_sigma: TensorLike = 0.0,
    name: str | None = None,
) -> tuple[Tensor, ...]:
    """The chosen places and their scores, which overlaps can lower."""
    inputs = boxes, scores, max_output_size, iou_threshold, score_threshold, soft_nms_sigma
    return tuple(apply("NonMaxSuppressionV5", *inputs, name=name)[:2])


def non_max_suppression_overlaps(
    overlaps: TensorLike,
    scores: TensorLike,
    max_output_size: TensorLike,
    overlap_threshold: TensorLike = 0.5,
    score_threshold: TensorLike = -math.inf,
    name: str | None = None,
) -> Tensor:
    """`non_max_suppression`, from a matrix of the boxes' overlaps."""
    inputs = overlaps, scores, max_output_size, overlap_threshold, score_threshold
    return apply("NonMaxSuppressionWithOverlaps", *inputs, name=name)


def _combined(
    boxes: Array, scores: Array, *limits: Array, pad_per_class: bool, clip_boxes: bool
) -> list[Array]:
    (each, total, limit, least), (batch, count, classes) = limits, scores.shape
    fits = boxes.shape in ((batch, count, 1, 4), (batch, count, classes, 4))
    require(fits, "boxes must have 4 columns, and a row for each score or for all classes at once")
    require(each > 0 and total > 0, "max_size_per_class and max_total_size must be positive")
    require(0 <= limit <= 1, "iou_threshold must be in [0, 1]")
    boxes = np.broadcast_to(boxes, (*scores.shape, 4))
    limit = np.nextafter(limit, np.float32(2))  # Unlike the other ops, it keeps an equal overlap.
    found = np.zeros((batch, min(total, each * classes) if pad_per_class else total, 6), np.float32)
    counts = []
    for image in range(batch):
        rows = []
        for kind in range(classes):
            own = boxes[image, :, kind]
            given = _iou_of(own), scores[image, :, kind], each, limit, least
            chosen, values = _suppress(*given, is_sorted=True)
            rows.append(np.column_stack([own[chosen], values, np.full(len(chosen), kind)]))
        table = np.concatenate(rows)
        table = table[ties.by_quicksort(table[:, 4], np.arange(len(table)))[: found.shape[1]]]
        found[image, : len(table)] = table
        counts.append(len(table))
    corners = found[..., :4].clip(0, 1) if clip_boxes else found[..., :4]
    return [corners, found[..., 4], found[..., 5], np.array(counts)]


def _combined_shape(boxes: Tensor, scores: Tensor, *limits: Tensor, pad_per_class: bool) -> Any:
    batch, _, classes = rules.ranked(scores, 3)
    each, total = map(rules.known, limits[:2])
    if pad_per_class:
        total = each and total and classes and min(total, each * classes)
    return [(batch, total, 4), (batch, total), (batch, total), (batch,)]


define("CombinedNonMaxSuppression", _combined, _combined_shape, host=True)


class CombinedNonMaxSuppression(NamedTuple):
    """The chosen boxes of each image, padded with zeros, and how many there are."""

    nmsed_boxes: Tensor
    nmsed_scores: Tensor
    nmsed_classes: Tensor
    valid_detections: Tensor


def combined_non_max_suppression(
    boxes: TensorLike,
    scores: TensorLike,
    max_output_size_per_class: TensorLike,
    max_total_size: TensorLike,
    iou_threshold: TensorLike = 0.5,
    score_threshold: TensorLike = -math.inf,
    pad_per_class: bool = False,
    clip_boxes: bool = True,
    name: str | None = None,
) -> CombinedNonMaxSuppression:
    """Suppresses overlapping boxes within each class, and keeps each image's best."""
    limits = max_output_size_per_class, max_total_size, iou_threshold, score_threshold
    how: dict[str, Any] = {"pad_per_class": pad_per_class, "clip_boxes": clip_boxes}
    with name_scope(name, "combined_non_max_suppression", [boxes, scores]):
        outputs = apply("CombinedNonMaxSuppression", boxes, scores, *limits, **how)
        return CombinedNonMaxSuppression(*outputs)


def _draw(images: Array, boxes: Array, colors: Array = ()) -> Array:
    images, (_, height, width, depth) = images.copy(), images.shape
    require(depth in (1, 3, 4), "Channel depth should be either 1 (GRY), 3 (RGB), or 4 (RGBA)")
    rows, columns = np.ogrid[:height, :width]
    for image, corners in zip(
        images, boxes * np.array([height - 1, width - 1] * 2, np.float32), strict=True
    ):
        palette: Iterator[Any] = itertools.cycle(colors if len(colors) else _COLORS)
        for (top, left, bottom, right), color in zip(corners.astype(np.int64), palette):
            is_inside = (rows >= top) & (rows <= bottom) & (columns >= left) & (columns <= right)
            is_edge = (rows == top) | (rows == bottom) | (columns == left) | (columns == right)
            image[is_inside & is_edge] = 1 if depth == 1 else color[:depth]
    return images


define("DrawBoundingBoxes DrawBoundingBoxesV2", _draw, lambda x, *_: rules.ranked(x, 4), host=True)


def draw_bounding_boxes(
    images: TensorLike, boxes: TensorLike, name: Any = None, colors: Any = None
) -> Tensor:
    """The images with the outlines of boxes, whose corners are fractions of the size."""
    if colors is None:
        return apply("DrawBoundingBoxes", images, boxes, name=name)
    return apply("DrawBoundingBoxesV2", images, boxes, colors, name=name)


def _random_box(words: Iterator[Any], size: Array, ratios: Sequence[float], shares: Any) -> Array:
    """A box of a random aspect ratio and area within the given ranges, or None."""
    unit = philox.to_uniform(np.array([next(words)]), dtypes.float32)[0]
    ratio = unit * np.float32(ratios[1] - ratios[0]) + np.float32(ratios[0])
    least, most = np.array(shares, np.float32) * np.float32(size[1]) * np.float32(size[0])
    height, tallest = round(np.sqrt(least / ratio)), round(np.sqrt(most / ratio))
    if round(tallest * ratio) > size[1]:
        tallest = int((size[1] + 0.5 - 1e-7) / ratio)
    tallest = min(tallest, int(size[0]))
    height = tallest if height >= tallest else height + int(next(words)) % (tallest - height + 1)
    height += round(height * ratio) * height < least
    height -= round(height * ratio) * height > most
    extent = np.array([height, round(int(height) * ratio)])
    if not (least <= extent.prod() <= most and (extent > 0).all() and (extent <= size).all()):
        return None
    corner = np.array([room and next(words) % room for room in size - extent])
    return np.concatenate([corner, corner + extent])


def _distorted_box(
    op: Operation, run: Evaluator, size: Array, boxes: Array, covered: Any = None
) -> Any:
    attrs, size, boxes = op.attrs, size[:2].astype(np.int64), boxes.reshape(-1, 4)
    require((size > 0).all(), "image height and width must be positive")
    require(
        ((boxes >= 0) & (boxes <= 1)).all(), "All bounding box coordinates must be in [0.0, 1.0]"
    )
    require(
        len(boxes) or attrs["use_image_if_no_bounding_boxes"],
        "No bounding boxes provided as input.",
    )
    whole = np.array([0, 0, *size])
    objects = (
        (boxes * np.tile(size, 2).astype(np.float32)).astype(np.int64)
        if len(boxes)
        else whole[None]
    )
    covered, attempts = attrs.get("min_object_covered", covered), attrs["max_attempts"]
    words = iter(philox.Stream.reserve(np, op, run, attempts).words(4 * attempts))
    tries = (
        _random_box(words, size, attrs["aspect_ratio_range"], attrs["area_range"])
        for _ in range(attempts)
    )
    fitting = (
        box
        for box in tries
        if box is not None
        and (np.float32(_shared_areas(objects, box) / _areas(objects)) >= covered).any()
    )
    box = next(fitting, whole)
    return [
        np.array([*box[:2], 0]),
        np.array([*box[2:] - box[:2], -1]),
        (box / [*size, *size])[None, None],
    ]


random.define_random(
    "SampleDistortedBoundingBox SampleDistortedBoundingBoxV2",
    _distorted_box,
    lambda *_: [(3,), (3,), (1, 1, 4)],
    host=True,
)


class SampleDistortedBoundingBoxV2(NamedTuple):
    begin: Tensor
    size: Tensor
    bboxes: Tensor


def sample_distorted_bounding_box(
    image_size: TensorLike,
    bounding_boxes: TensorLike,
    seed: int | None = None,
    seed2: int | None = None,
    min_object_covered: TensorLike = 0.1,
    aspect_ratio_range: Any = None,
    area_range: Any = None,
    max_attempts: int | None = None,
    use_image_if_no_bounding_boxes: bool | None = None,
    name: str | None = None,
) -> SampleDistortedBoundingBoxV2:
    """A random crop that covers enough of one of the boxes."""
    with name_scope(name, "sample_distorted_bounding_box", [image_size, bounding_boxes]):
        outputs = apply(
            "SampleDistortedBoundingBoxV2",
            image_size,
            bounding_boxes,
            min_object_covered,
            seed=seed,
            seed2=seed2,
            aspect_ratio_range=aspect_ratio_range,
            area_range=area_range,
            max_attempts=max_attempts,
            use_image_if_no_bounding_boxes=use_image_if_no_bounding_boxes,
        )
        return SampleDistortedBoundingBoxV2(*outputs)
