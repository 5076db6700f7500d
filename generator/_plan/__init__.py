"""The plan stage: decides every name, conversion and lifetime, so that templates only lay text out."""
