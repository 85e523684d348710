"""Read files of traces, stops and labels into tables, with one module for each format."""
