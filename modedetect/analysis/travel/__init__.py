"""How much people travelled: their legs, trips and days, and the estimates that are made from those."""
