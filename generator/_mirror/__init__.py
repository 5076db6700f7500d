"""Checks a built package against JavaCPP's API pages, and starts a preset from them."""

from generator._mirror.command import run

__all__ = ["run"]
