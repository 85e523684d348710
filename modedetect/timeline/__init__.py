"""Labels laid over detections, and the edits."""
