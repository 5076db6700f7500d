"""What every part of the planner shares."""
