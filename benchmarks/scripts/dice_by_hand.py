"""The exact sum of 300 dice. It is drawn as one line, which is far quicker than a bar for each total."""

from pathlib import Path

import matplotlib.pyplot as plt
from icepool import d6

total = 300 @ d6

plt.plot(total.outcomes(), [float(chance) for chance in total.probabilities()])
plt.savefig("chart.svg")

chance = float(total.probability(">=", 1100))
Path("page.html").write_text(f'<img src="chart.svg"><p>They reach 1,100 with chance {chance:.12f}.</p>')
