"""Check your answer: type w and b, or α, and see what holds and what breaks."""
