"""The statistics of a scored class, as the data of a report."""
