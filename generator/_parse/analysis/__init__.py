"""What visible bodies and fields say about behaviour."""
