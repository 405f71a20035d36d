"""A language model's review of a draft's suggestions, where the operator has set one up."""
