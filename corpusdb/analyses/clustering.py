"""Grouping words, given as points, into classes. A label of -1 is no class."""

import numpy as np
from scipy.cluster.hierarchy import cut_tree, fcluster, linkage
from scipy.spatial.distance import squareform

from corpusdb.columns import Floats, Ints
from corpusdb.vectors.geometry import unit

SMALLEST = 3
FINER = 1.6  # times as many groups are made as are wanted, and then the nearest are joined


def classes(points: Floats, most: int, wanted: int) -> Ints:
    """At most so many classes, holding `wanted` words if they can. The words that fit worst are left out."""
    labels = np.full(len(points), -1)
    if len(points) < SMALLEST:
        return labels
    products = points @ points.T
    distances = np.maximum(products.diagonal()[:, None] + products.diagonal() - 2 * products, 0)
    tree = linkage(np.sqrt(squareform(distances, checks=False)), "ward")
    fine = fcluster(tree, max(1, min(round(FINER * most), len(points) // 6)), "maxclust") - 1
    sizes, order = np.zeros(len(points), np.int64), np.argsort(-_fit(distances, fine), kind="stable")
    for word in order:
        labels[word] = fine[word]
        sizes[fine[word]] += 1
        if sizes[sizes >= SMALLEST].sum() >= wanted:
            break
    labels = _without_small(labels)
    if labels.max() >= most:
        centres = unit(
            np.array([points[labels == n].mean(axis=0) for n in range(labels.max() + 1)]) - points.mean(axis=0)
        )
        joined = cut_tree(linkage(centres, "average", "cosine"), most)[:, 0]
        labels = np.where(labels >= 0, joined[labels], -1)
    return labels


def average_link(vectors: Floats, most: int, wanted: int) -> Ints:
    """The plain method, for comparison: the finest cut of the tree that meets the same two conditions."""
    for labels in cut_tree(linkage(vectors, "average", "cosine")).T if len(vectors) > 1 else ():
        labels = _without_small(labels)
        if labels.max() < most and (labels >= 0).sum() >= min(wanted, len(vectors)):
            return labels
    return np.full(len(vectors), -1)


def _fit(distances: Floats, labels: Ints) -> Floats:
    """How much nearer each word is to its own group than to the next four."""
    members = np.eye(labels.max() + 1)[labels]
    sizes, words = members.sum(axis=0), np.arange(len(labels))
    mean = distances @ members / np.maximum(sizes - members, 1)
    own = mean[words, labels]
    mean[words, labels] = mean[:, sizes < 2] = distances.max()
    return np.where(sizes[labels] >= SMALLEST, np.sort(mean, axis=1)[:, :4].mean(axis=1) - 1.3 * own, -np.inf)


def _without_small(labels: Ints) -> Ints:
    """Numbered afresh from 0."""
    kept = (np.bincount(labels + 1)[labels + 1] >= SMALLEST) & (labels >= 0)
    return np.unique(np.append(np.where(kept, labels, -1), -1), return_inverse=True)[1][:-1] - 1
