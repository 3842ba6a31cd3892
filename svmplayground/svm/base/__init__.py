"""What every part of the maths shares: the dual, how a solve ends, precision, threads and class names."""
