"""What bound classes are made of."""
