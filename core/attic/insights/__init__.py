"""What is worth tending in an attic, what it costs, and the weekly review."""
