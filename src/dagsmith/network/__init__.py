"""Networks with parameters: fitting, inference and sampling."""
