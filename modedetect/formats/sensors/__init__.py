"""Readers of sensors' readings: any table of times and numbers, ActiGraph's CSV and GGIR's time series."""
