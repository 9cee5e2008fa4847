"""The picker: a page on loopback where clicks and rectangles become locators, sensors and templates.
Its script and style are in `web/`. It writes only the sensor file and the atlas."""
