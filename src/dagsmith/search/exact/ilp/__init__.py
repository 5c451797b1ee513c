"""The integer programme of GOBNILP, on SCIP."""
