"""The data that the Review page shows, and the orders in which it is reviewed."""
