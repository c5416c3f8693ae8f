"""What the model is asked. Each module returns checked findings and stores none."""
