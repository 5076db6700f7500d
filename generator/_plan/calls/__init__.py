"""Plans one overload: conversions, lifetime effects and thunks."""
