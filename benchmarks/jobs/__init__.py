"""Whole jobs on third-party programs, written with locators and judged by what each program stores.

`scripts` holds the jobs, one to a file. `programs` starts each program in a look and reads its stored state.

It needs these Debian packages:

    xvfb openbox xdotool x11-xserver-utils dbus-daemon fonts-noto-core adwaita-icon-theme librsvg2-common
    tcl-awthemes chromium geany git-gui idle-python3.11 keepassxc libreoffice-calc
    libreoffice-gtk3 mousepad sqlitebrowser thunar at-spi2-core x11-utils procps

Django, Flask-Admin, SQLAdmin and Uvicorn come from PyPI, at the versions in programs/sites/requirements.txt.
The first run that needs them installs them into a virtual environment under ~/.cache/tercet/jobs.
"""
