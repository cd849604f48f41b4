"""Runs JAX kernels in NumPy, for shapes that would not repay a compile.

An op is traced once with symbols for the sizes that vary, and its jaxpr is then evaluated in NumPy.
"""
