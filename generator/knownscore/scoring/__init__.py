"""From a gradebook or an answer file to a score for every examinee."""
