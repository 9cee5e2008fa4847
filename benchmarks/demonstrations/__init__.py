"""Jobs that are shown once to `tercet record`, whose plans then run unedited. What each program stores is
the judge.

`jobs` holds those used in tuning, and `kept_out` the others. It needs what `benchmarks.jobs` lists, and:

    adwaita-qt filezilla homebank jedit osmo pcmanfm-qt qbittorrent zim

The person's points are those of Debian 12's versions and fonts. The web applications come from PyPI, at the
versions in programs/sites/requirements.txt, and the first run installs them under ~/.cache/tercet/jobs.
"""
