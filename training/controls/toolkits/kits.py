"""Third-party CSS kits: their style sheets, and the markup that each wants for a control.

In markup, `@` stands for the input's attributes and `$` for its label. `#` is the input's id.
"""

_PLAIN = "<label><input @> $</label>"
_SIBLING = "<input @><label for=#>$</label>"
_SHADES = ("primary", "secondary", "success", "danger", "light", "outline-primary", "outline-secondary")
_BOOTSTRAP = {
    "input": ["form-control", "form-control form-control-sm"],
    "select": ["form-select"],
    "button": [f"btn btn-{shade}{size}" for shade in _SHADES for size in ("", " btn-sm")],
    "check": "<div class=form-check><input class=form-check-input @>"
    "<label class=form-check-label for=#>$</label></div>",
    "switch": "<div class='form-check form-switch'><input class=form-check-input @>"
    "<label class=form-check-label for=#>$</label></div>",
    "table": ["table", "table table-striped", "table table-bordered table-sm"],
    "tabs": ["nav nav-tabs", "nav-item", "nav-link"],
    "menu": ["dropdown-menu show", "", "dropdown-item"],
    "dark": "data-bs-theme",
}
_CUSTOM = (
    "<div class='custom-control custom-{}'><input class=custom-control-input @>"
    "<label class=custom-control-label for=#>$</label></div>"
)
_BOOTSTRAP_4 = _BOOTSTRAP | {
    "select": ["custom-select", "form-control"],
    "check": _CUSTOM.format("checkbox"),
    "radio": _CUSTOM.format("radio"),
    "switch": _CUSTOM.format("switch"),
}
_BOOTSTRAP_3 = {
    "input": ["form-control", "form-control input-sm"],
    "select": ["form-control"],
    "button": [f"btn btn-{shade}" for shade in ("default", "default", "primary", "warning", "info btn-xs")],
    "check": f"<div class=checkbox>{_PLAIN}</div>",
    "table": _BOOTSTRAP["table"],
    "tabs": ["nav nav-tabs", "", ""],
    "menu": ["dropdown-menu", "", ""],
}
_SPECTRE = "<label class=form-{}><input @><i class=form-icon></i> $</label>"
_BLUEPRINT = "<label class='bp5-control bp5-{}'><input @><span class=bp5-control-indicator></span>$</label>"
_DAISY = "<label style='display:flex;gap:8px'><input class='{}' @>$</label>"
_WINDOWS = {"check": f"<div class=field-row>{_SIBLING}</div>", "paper": ["silver", "#ece9d8", "#f0f0f0"]}

# For each kit: a pattern for its style sheets below node_modules, its share of the pages, and its markup.
KITS = (
    ("bootstrap/dist/css/bootstrap.min.css", 3, _BOOTSTRAP),
    ("bootswatch/dist/*/bootstrap.min.css", 7, _BOOTSTRAP),
    ("halfmoon/css/halfmoon.min.css", 1, _BOOTSTRAP),
    ("bootstrap4/dist/css/bootstrap.min.css", 2, _BOOTSTRAP_4),
    ("bootstrap3/dist/css/bootstrap.min.css", 1, _BOOTSTRAP_3),
    ("bootswatch3/*/bootstrap.min.css", 3, _BOOTSTRAP_3),
    ("bulma/css/bulma.min.css", 1.5, {
        "input": ["input", "input is-small", "input is-rounded"], "textarea": ["textarea"],
        "around select": "select", "button": ["button", "button is-primary", "button is-link is-light"],
        "check": "<label class=checkbox><input @> $</label>", "table": ["table", "table is-bordered"],
    }),
    ("@picocss/pico/css/pico.[bgijopsz]*[!sl].min.css", 2, {
        "button": ["", "secondary", "outline"], "switch": "<label><input role=switch @> $</label>",
        "dark": "data-theme",
    }),
    ("materialize-css/dist/css/materialize.min.css", 1.5, {
        "select": ["browser-default"], "button": ["btn", "btn-small"], "textarea": ["materialize-textarea"],
        "check": "<label><input class=filled-in @><span>$</span></label>",
        "radio": "<label><input class=with-gap @><span>$</span></label>",
        "switch": "<div class=switch><label><input @><span class=lever></span>$</label></div>",
    }),
    ("uikit/dist/css/uikit.min.css", 1.5, {
        "input": ["uk-input", "uk-input uk-form-small"], "select": ["uk-select"], "textarea": ["uk-textarea"],
        "button": ["uk-button uk-button-default", "uk-button uk-button-primary uk-button-small"],
        "check": "<label><input class=uk-checkbox @> $</label>", "table": ["uk-table uk-table-divider"],
        "radio": "<label><input class=uk-radio @> $</label>",
    }),
    ("spectre.css/dist/spectre.min.css", 1.5, {
        "input": ["form-input"], "select": ["form-select"], "button": ["btn", "btn btn-primary"],
        "check": _SPECTRE.format("checkbox"), "radio": _SPECTRE.format("radio"),
        "switch": _SPECTRE.format("switch"), "table": ["table"], "tabs": ["tab", "tab-item", ""],
    }),
    ("@primer/css/dist/primer.css", 1, {
        "input": ["form-control"], "select": ["form-select"],
        "button": ["btn", "btn btn-primary", "btn btn-danger btn-sm"],
        "root": {"data-color-mode": "light", "data-light-theme": "light"},
    }),
    ("@blueprintjs/core/lib/css/blueprint.css", 1.5, {
        "input": ["bp5-input"], "around select": "bp5-html-select",
        "button": ["bp5-button", "bp5-button bp5-intent-primary", "bp5-button bp5-outlined"],
        "check": _BLUEPRINT.format("checkbox"), "radio": _BLUEPRINT.format("radio"),
        "switch": _BLUEPRINT.format("switch"), "table": ["bp5-html-table bp5-html-table-striped"],
    }),
    ("daisyui/dist/full.css", 2.5, {
        "input": ["input input-bordered", "input input-bordered input-sm"],
        "select": ["select select-bordered select-sm"], "textarea": ["textarea textarea-bordered"],
        "button": ["btn btn-sm", "btn btn-primary", "btn btn-outline btn-sm"], "table": ["table"],
        "check": _DAISY.format("checkbox checkbox-sm"), "radio": _DAISY.format("radio radio-sm"),
        "switch": _DAISY.format("toggle toggle-sm toggle-primary"), "dark": "data-theme",
    }),
    ("98.css/dist/98.css", 0.7, _WINDOWS),
    ("xp.css/dist/XP.css", 0.7, _WINDOWS),
    ("7.css/dist/7.css", 1, _WINDOWS),
    ("@sakun/system.css/dist/system.css", 0.3, _WINDOWS | {"button": ["btn"], "paper": ["white"]}),
    ("purecss/build/pure-min.css", 1, {
        "body": "pure-form", "button": ["pure-button", "pure-button pure-button-primary"],
        "table": ["pure-table"],
    }),
    ("foundation-sites/dist/css/foundation.min.css", 1, {"button": ["button", "button hollow small"]}),
    ("milligram/dist/milligram.min.css", 0.5, {"button": ["", "button-outline"]}),
    ("water.css/out/[dl]*.min.css", 1, {}),
    ("sakura.css/css/sakura*.css", 0.7, {}),
    ("mvp.css/mvp.css", 0.4, {}),
    ("simpledotcss/simple.css", 0.5, {}),
    ("papercss/dist/paper.min.css", 0.3, {}),
    ("chota/dist/chota.min.css", 0.5, {"button": ["button", "button primary", "button outline"]}),
    ("terminal.css/dist/terminal.min.css", 0.3, {"button": ["btn btn-default", "btn btn-primary btn-ghost"]}),
    ("picnic/picnic.min.css", 0.5, {"check": "<label><input @><span class=checkable>$</span></label>"}),
    ("", 9, {}),  # the browser's own controls
    ("", 42, {"random": True}),  # a style sheet made up by styles.js
)  # fmt: skip
