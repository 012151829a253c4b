"""The Bluff match beside the values of Marc Lanctot (github.com/lanctot/iioos), and two past his.

    python benchmarks/bluff_match.py [SECONDS FOR EACH MATCH]

Values are on his scale, from -1 to 1 for the opener. The target is a hundredth of his gap.
"""

import json
import subprocess
import sys
import time

# His value, which is good to half his gap, and that gap.
PUBLISHED = {
    (1, 1): (-7 / 258, 1e-6),
    (2, 1): (0.6189108, 2.2e-4),
    (1, 2): (-0.5882680, 1.3e-4),
    (2, 2): (0.0126521, 2.7e-3),
    (3, 1): (0.8645694, 5.2e-4),
    (1, 3): (-0.8497395, 9.2e-4),
}
TARGETS = {dice: gap / 100 for dice, (_, gap) in PUBLISHED.items()} | {(3, 2): 1e-3, (2, 3): 1e-3}


def main(seconds: str = "300") -> None:
    for dice, target in TARGETS.items():
        command = [sys.executable, "-P", "-m", "nashcheck.cli", "match", *map(str, dice), "--json"]
        command += ["--rule", "bluff", "--gap", str(target / 2), "--total-time", seconds]
        started = time.monotonic()
        found = json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)
        lower, upper = 2 * found["lower"] - 1, 2 * found["upper"] - 1
        line = (
            f"{dice[0]}v{dice[1]}: [{lower:.8f}, {upper:.8f}], gap {upper - lower:.1e} for a "
            f"target of {target:.1e}, in {time.monotonic() - started:.0f} s"
        )
        if dice in PUBLISHED:
            value, gap = PUBLISHED[dice]
            inside = value - gap / 2 <= lower and upper <= value + gap / 2
            line += f"; {'inside' if inside else 'not inside'} his gap"
        print(line, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
