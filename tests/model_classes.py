"""Classes that answer as the model says."""

import numpy as np


def papers(size, seed=0, items=20, knowledge=(4, 3)):
    """Each examinee's choices, from 0. The key is all A."""
    rng = np.random.default_rng(seed)
    knows = rng.random((size, items)) < rng.beta(*knowledge, (size, 1))
    return np.where(knows, 0, rng.integers(0, 4, (size, items)))


def sheet(choices):
    return {f"Q{i + 1}": np.array([*"ABCD", ""])[column] for i, column in enumerate(choices.T)}
