"""Times each feature through each interface that has it."""
