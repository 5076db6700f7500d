"""What the headers declare, as immutable data that knows neither libclang nor Python."""
