"""Publication: the marts leave the work database whole, or not at all."""
