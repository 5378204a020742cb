"""How well a score or a risk predicts, alone and against another."""
