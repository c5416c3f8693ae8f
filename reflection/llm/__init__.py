"""The model: a client with a budget, and one module for each thing it is asked."""
