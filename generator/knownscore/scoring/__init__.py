"""From a `Sitting` to a score for every examinee."""
