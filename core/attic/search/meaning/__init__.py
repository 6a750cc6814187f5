"""Search by meaning. Only `model` may be imported before the model is known to be installed."""
