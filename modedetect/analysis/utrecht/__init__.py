"""The Utrecht analysis: which speed metrics of a sequence tell the modes apart."""
