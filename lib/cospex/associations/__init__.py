"""What the sample scores go with: regulators, linked programmes and traits."""
