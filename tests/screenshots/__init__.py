"""A regular package, so that benchmarks/screenshots.py does not shadow it."""
