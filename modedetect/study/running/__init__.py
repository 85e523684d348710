"""Running long work: jobs, the lock on the data, and the cores."""
