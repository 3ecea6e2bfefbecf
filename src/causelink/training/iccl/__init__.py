"""ICCL (Liang, Xiang and Wang), its ablations and its baselines. See docs/iccl.md."""
