# Makes the product at an electrode, with no catalyst and no heat.
#   tercet run examples/lab-electrolysis.yaml --record runs
world: lab
steps:
  - name: solvent 0.08
    do: {type: "solvent 0.08\n"}
    expect: commits == @commits + 1 and millilitres > @millilitres
  - name: reagent 0.04
    do: {type: "reagent 0.04\n"}
    expect: commits == @commits + 1 and millilitres > @millilitres
  - name: electrolyse 0.25 1800
    do: {type: "electrolyse 0.25 1800\n"}
    expect: commits == @commits + 1 and seconds == @seconds + 1800
  - name: hplc
    do: {click: {text: HPLC, exact: true}}
    expect: commits == @commits + 1 and conversion > 0
  - name: electrolyse 0.3 1800
    do: {type: "electrolyse 0.3 1800\n"}
    expect: commits == @commits + 1 and seconds == @seconds + 1800
  - name: hplc
    do: {click: {text: HPLC, exact: true}}
    expect: commits == @commits + 1 and conversion > 0
  - name: terminate
    do: {click: {text: Terminate, exact: true}}
    expect: commits == @commits + 1
  - name: assay
    do: {click: {text: Final assay, exact: true}}
    expect: commits == @commits + 1 and score > 0
