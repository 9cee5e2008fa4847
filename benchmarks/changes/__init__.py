"""Measures `verdict.changes` through the live `act`, on third-party programs."""
