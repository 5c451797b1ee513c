"""The constraint programming search of CPBayes, with the cluster bound of ELSA."""
