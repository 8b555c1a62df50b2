"""The trained model that gives a question its operation, unit and order, and its words their roles."""
