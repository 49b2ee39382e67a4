"""What every network shares: start-up, layers, the state store, training and model files."""
