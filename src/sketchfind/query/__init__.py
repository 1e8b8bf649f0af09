"""What was asked, read and checked."""
