def enum_dxgi_adapters():
    """Two with a monitor each, the second left of the primary and higher, and one with none."""
    return [[(0, 0, 600, 300)], [(-400, -50, 400, 300)], []]
