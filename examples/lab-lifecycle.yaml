# Makes one batch from reagent to final assay: 15 actions within the budget of 10,440 process seconds.
#   tercet run examples/lab-lifecycle.yaml --record runs
world: lab
steps:
  - name: reagent 0.04
    do: {type: "reagent 0.04\n"}
    expect: commits == @commits + 1 and millilitres > @millilitres
  - name: solvent 0.08
    do: {type: "solvent 0.08\n"}
    expect: commits == @commits + 1 and millilitres > @millilitres
  - name: catalyst 0.002
    do: {type: "catalyst 0.002\n"}
    expect: commits == @commits + 1
  - name: heat 375 1500
    do: {type: "heat 375 1500\n"}
    expect: commits == @commits + 1 and seconds == @seconds + 1500
  - name: hplc
    do: {click: {text: HPLC, exact: true}}
    expect: commits == @commits + 1 and conversion > 0
  - name: heat 395 1800
    do: {type: "heat 395 1800\n"}
    expect: commits == @commits + 1 and seconds == @seconds + 1800
  - name: hplc
    do: {click: {text: HPLC, exact: true}}
    expect: commits == @commits + 1 and conversion > 0
  - name: wait 2400
    do: {type: "wait 2400\n"}
    expect: commits == @commits + 1 and seconds == @seconds + 2400
  - name: quench
    do: {click: {text: Quench, exact: true}}
    expect: commits == @commits + 1 and kelvin < 300
  - name: evaporate 345 600
    do: {type: "evaporate 345 600\n"}
    expect: commits == @commits + 1 and millilitres < @millilitres
  - name: distill 365 1800 2.5
    do: {type: "distill 365 1800 2.5\n"}
    expect: commits == @commits + 1 and millilitres < @millilitres
  - name: fraction 0.7
    do: {type: "fraction 0.7\n"}
    expect: commits == @commits + 1
  - name: gc
    do: {click: {text: GC, exact: true}}
    expect: commits == @commits + 1 and volatiles > 0
  - name: terminate
    do: {click: {text: Terminate, exact: true}}
    expect: commits == @commits + 1
  - name: assay
    do: {click: {text: Final assay, exact: true}}
    expect: commits == @commits + 1 and score > 0
