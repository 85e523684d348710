"""Learning from one participant's labels, for their other detections. docs/methods.md explains it."""
