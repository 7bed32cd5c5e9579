"""What is done to text without a model."""
