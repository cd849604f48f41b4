"""Models that learn without gradients."""
