"""The bootstrap with no loop in Python."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

minutes = np.loadtxt("content/waits.csv", skiprows=1)
means = np.random.default_rng(1).choice(minutes, (20_000, len(minutes))).mean(axis=1)

plt.hist(means, bins=40)
plt.savefig("chart.svg")

low, high = np.quantile(means, [0.025, 0.975])
Path("page.html").write_text(f'<img src="chart.svg"><p>The interval runs from {low:.2f} to {high:.2f}.</p>')
