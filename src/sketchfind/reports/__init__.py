"""What the evaluation and the studies share for writing reports and tables."""
