"""The recipe's test of the Python package, given the path of LTA.cif."""

import sys

import voidscope

result = voidscope.analyze(sys.argv[1], probe=1.825, device="host")
assert abs(result.diameters.free - 3.814) < 1e-3, result.diameters
assert len(result.pockets) == 1
assert result.clearance_grid(spacing=0.2).shape == (60, 60, 60)
