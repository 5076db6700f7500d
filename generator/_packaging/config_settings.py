"""What a user tells the build backend through pip's `--config-settings`, or `-C` of uv and build."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from generator._errors import BuildError

# A setting that is given twice comes as a list.
GivenSettings = Mapping[str, str | list[str]] | None

_KEYS = ("build-dir", "manylinux")
_SWITCH = dict.fromkeys(("", "true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


@dataclass(frozen=True)
class ConfigSettings:
    """`build_dir` keeps the build from one run to the next."""

    build_dir: Path | None
    manylinux: bool


def read_settings(given: GivenSettings, warn: Callable[[str], None]) -> ConfigSettings:
    values = {key: str(value[-1] if isinstance(value, list) else value) for key, value in (given or {}).items()}
    # No error, since a front end gives the same settings to every project that it builds.
    for key in sorted(values.keys() - _KEYS):
        warn(f"cxxmirror ignores the config setting `{key}`. It knows {' and '.join(_KEYS)}.")
    switch = values.get("manylinux", "false")
    if switch.lower() not in _SWITCH:
        raise BuildError(f"the config setting `manylinux` takes true or false, not {switch!r}")
    return ConfigSettings(Path(values["build-dir"]) if values.get("build-dir") else None, _SWITCH[switch.lower()])
