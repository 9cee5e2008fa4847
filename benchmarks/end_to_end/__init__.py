"""The seconds that a user waits: for a whole web job, for one confirmation, and for one MCP `act`.

It needs the packages that `benchmarks.jobs` lists for Chromium and LibreOffice Calc, and tesseract-ocr.
"""
