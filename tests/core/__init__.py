"""What every area builds on. It imports none of them."""
