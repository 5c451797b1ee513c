"""Who learns better Bayesian network structures (Scutari, Graafland and Gutiérrez 2018)."""
