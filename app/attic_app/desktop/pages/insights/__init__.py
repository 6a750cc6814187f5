"""The findings and the agents' figures, on the Overview."""
