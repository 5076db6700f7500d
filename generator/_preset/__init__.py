"""The preset stage: TOML files become a validated `Preset`."""
