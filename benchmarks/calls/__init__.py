"""Call overhead beside other binding tools. Run it with `python -m benchmarks.calls`."""
