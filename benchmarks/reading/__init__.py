"""Reads real 1080p pages of third-party programs, beside Tesseract, RapidOCR and an earlier release."""
