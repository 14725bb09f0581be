"""What must not matter: people's names and order, the items' names, and other columns."""

from clean_classes import outcome


def test_a_clean_class_gives_its_true_scores(tmp_path):
    found = {seed: outcome(seed, tmp_path) for seed in range(400)}
    others = {seed: each for seed, each in found.items() if each != "right"}
    assert "wrong" not in others.values(), others
    assert len(others) <= 0.005 * len(found), others
