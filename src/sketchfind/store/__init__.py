"""The index on disk: catalogue, feature columns and thumbnails."""
