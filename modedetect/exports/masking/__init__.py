"""Hiding frequent places in tables for sharing.

`circles` draws a circle over each place. `hidden_travel` finds the time spent in the circles and gives each part of it
a substitute duration and distance. `masked_timeline` builds a timeline from those, from which all shared tables are
made. A table therefore holds nothing from which the way between a circle's rim and the place could be measured.
"""
