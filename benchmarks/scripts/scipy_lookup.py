"""One score, as a user would get it from SciPy."""

import numpy as np
from scipy.stats import binom

known = np.arange(29)
print(np.average(known, weights=binom.pmf(28 - known, 40 - known, 0.25)))
