"""Speed, as ratios to other programs in one run."""
