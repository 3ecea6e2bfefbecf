"""The dependency-graph span tagger of NUS-IDS (Tan and Ng, FinCausal 2021)."""
