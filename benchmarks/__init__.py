"""Speed and memory, each beside its baseline. Run with `python run.py bench [NAME ...]`."""
