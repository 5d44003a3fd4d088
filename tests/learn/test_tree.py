"""The tree alone, on vectors: eight subjects of four parts each."""

import numpy as np
import pytest

from wayside.learn.interests import growth, repairs
from wayside.learn.interests.tree import MAX_CHILDREN, MAX_DEPTH, ROOT, Tree
from wayside.text.vectors import WIDTH, Vectors, quantize, unit

SUBJECTS, PARTS = 8, 4


def planted(count, seed):
    chance = np.random.default_rng(seed)
    subjects, parts = (unit(chance.normal(size=(size, WIDTH))) for size in (SUBJECTS, SUBJECTS * PARTS))
    part = chance.integers(SUBJECTS * PARTS, size=count)
    return part, unit(subjects[part // PARTS] + 0.8 * parts[part] + unit(chance.normal(size=(count, WIDTH))))


def grown(vectors, order):
    tree = Tree(Vectors())
    tree.vectors.put(np.arange(len(vectors)), quantize(vectors))
    for page in order:
        growth.place(tree, int(page))
    return tree


def best_overlap(tree, pages):
    held = (set(tree.members(node).tolist()) for node in tree.nodes)
    return max(2 * len(each & pages) / (len(each) + len(pages)) for each in held)


def assert_sound(tree, pages):
    assert sorted(tree.members(ROOT).tolist()) == sorted(pages)
    assert {node.id for node in tree.subtree(ROOT)} == tree.nodes.keys()
    assert tree.height(ROOT) <= MAX_DEPTH
    for node in tree.nodes.values():
        members = tree.members(node.id)
        assert len(node.children) <= MAX_CHILDREN
        assert (node.size, node.sensitive) == (len(members), len(tree.sensitive & {*members.tolist()}))
        assert np.allclose(node.total, tree.vectors[members].sum(axis=0), atol=0.01)
        assert all(tree.holder(page) == node.id for page in node.pages)


@pytest.mark.parametrize("by_topic", [False, True])
def test_subjects_and_their_parts_are_found_in_any_order(by_topic):
    part, vectors = planted(700, 0)
    tree = grown(vectors, np.argsort(part, kind="stable") if by_topic else range(700))
    assert_sound(tree, range(700))
    for topics in (part // PARTS, part):
        overlaps = [best_overlap(tree, {*np.flatnonzero(topics == each).tolist()}) for each in {*topics}]
        assert np.mean(overlaps) > 0.95


@pytest.mark.parametrize("seed", range(4))
def test_the_tree_stays_sound_through_arrivals_departures_and_edits(seed):
    chance = np.random.default_rng(seed)
    # Few dimensions give a continuum, and many give pages with nothing in common.
    vectors = np.zeros((400, WIDTH), np.float32)
    vectors[:, : 4 ** (seed + 1)] = chance.normal(size=(400, 4 ** (seed + 1)))
    tree, present = grown(vectors, []), []
    for page in range(400):
        tree.mark(page, page % 7 == 0)
        growth.place(tree, page)
        present.append(page)
        if page % 5 == 4:
            growth.withdraw(tree, present.pop(chance.integers(len(present))))
        if page % 90 == 89:
            tree.nodes[chance.choice([*tree.nodes][1:])].edited = True
    assert_sound(tree, present)


def test_interests_keep_their_ids_as_the_tree_grows():
    tree = grown(planted(660, 1)[1], range(600))
    before = {node.id: {*tree.members(node.id).tolist()} for node in tree.nodes.values() if node.size >= 10}
    for page in range(600, 660):
        growth.place(tree, page)
    growth.review_top(tree)
    kept = [node for node, pages in before.items() if node in tree.nodes and pages & {*tree.members(node)}]
    assert len(kept) >= 0.9 * len(before) > SUBJECTS


def test_the_work_for_a_page_does_not_follow_the_number_of_pages(monkeypatch):
    tree, read, getitem = grown(planted(3000, 2)[1], range(2800)), [], Vectors.__getitem__

    def counted(self, pages):
        read[-1] += np.size(pages)
        return getitem(self, pages)

    monkeypatch.setattr(Vectors, "__getitem__", counted)
    for page in range(2800, 3000):
        read.append(0)
        growth.place(tree, page)
    assert np.median(read) < 20
    assert max(read) < MAX_DEPTH * repairs.WINDOW


def test_interests_that_are_all_of_full_depth_do_not_pile_up_at_the_top():
    chains, each = 20, repairs.WINDOW
    tree, chance = Tree(Vectors()), np.random.default_rng(0)
    subjects = unit(chance.normal(size=(chains, WIDTH))).repeat(each + MAX_DEPTH, axis=0)
    tree.vectors.put(np.arange(len(subjects)), quantize(subjects))
    pages = iter(range(len(subjects)))
    for _ in range(chains):
        node = ROOT
        for level in range(MAX_DEPTH):
            node = tree.create(node).id
            # So many pages of its own keep the top one from being opened.
            for _ in range(1 if level else each + 1):
                tree.put(next(pages), node)
    repairs.regroup(tree, ROOT)
    assert_sound(tree, range(len(subjects)))
