"""Instances that tests compile on demand stay beside their packages, and out of the user's cache."""

import os

from support import PACKAGES

os.environ["CXXMIRROR_CACHE"] = str(PACKAGES / ".cache")
for name in ("CXXMIRROR_COMPILE", "CXXMIRROR_CACHE_SIZE"):
    os.environ.pop(name, None)
