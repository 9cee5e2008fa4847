"""Random pages of real widgets, each with its labels from the DOM or the widget tree.

The desktop toolkits run on the system's Python, which has only their bindings and the standard library.
"""
