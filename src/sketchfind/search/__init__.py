"""The engine, and the interface that methods implement."""
