"""Compiles the kernels of the modules that are named, from the first on, and stores them."""

import importlib
import sys

from tercet.core.kernels.kernel import declared

for module in sys.argv[1:]:
    importlib.import_module(module)
    for kernel in declared(module):
        kernel.code()
