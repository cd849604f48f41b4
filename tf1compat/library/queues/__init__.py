"""Queues, the threads that fill them, and the input pipelines built from both."""
