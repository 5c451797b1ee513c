"""How good each algorithm's network is at each moment (Lee and van Beek 2017)."""
