"""What every sketchfind server shares: who may ask, how much, and how errors are answered."""
