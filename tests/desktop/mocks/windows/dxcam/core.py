from types import SimpleNamespace


class Device:
    def __init__(self, adapter):
        self.enum_outputs = lambda: adapter


class Output:
    attached_to_desktop = True

    def __init__(self, output):
        left, top, width, height = output
        self.desc = SimpleNamespace(DesktopCoordinates=SimpleNamespace(left=left, top=top))
        self.resolution = width, height
        self.slices = slice(top + 50, top + 50 + height), slice(left + 400, left + 400 + width)
