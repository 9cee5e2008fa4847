# Separates too early. The lab rolls that back, the verdict is refuted with the cause `plan`, and the next
# choice makes and extracts a batch: 19 actions in all.
#   tercet run examples/lab-recovery.yaml --record runs
world: lab
steps:
  - name: get the product out
    choose:
      - name: separate at once
        do: {click: {text: Separate, exact: true}}
        expect: commits == @commits + 1 and millilitres < @millilitres
      - name: from the start
        steps:
          - name: solvent 0.08
            do: {type: "solvent 0.08\n"}
            expect: commits == @commits + 1 and millilitres > @millilitres
          - name: reagent 0.04
            do: {type: "reagent 0.04\n"}
            expect: commits == @commits + 1 and millilitres > @millilitres
          - name: catalyst 0.002
            do: {type: "catalyst 0.002\n"}
            expect: commits == @commits + 1
          - name: heat 385 1200
            do: {type: "heat 385 1200\n"}
            expect: commits == @commits + 1 and seconds == @seconds + 1200
          - name: quench
            do: {click: {text: Quench, exact: true}}
            expect: commits == @commits + 1 and kelvin < 300
          - name: hplc
            do: {click: {text: HPLC, exact: true}}
            expect: commits == @commits + 1 and conversion > 0
          - name: phase 0.08
            do: {type: "phase 0.08\n"}
            expect: commits == @commits + 1 and millilitres > @millilitres
          - name: extractant 0.03
            do: {type: "extractant 0.03\n"}
            expect: commits == @commits + 1 and millilitres > @millilitres
          - name: mix 180
            do: {type: "mix 180\n"}
            expect: commits == @commits + 1 and seconds == @seconds + 180
          - name: settle 360
            do: {type: "settle 360\n"}
            expect: commits == @commits + 1 and seconds == @seconds + 360
          - name: separate
            do: {click: {text: Separate, exact: true}}
            expect: commits == @commits + 1 and millilitres < @millilitres
          - name: wash 0.02
            do: {type: "wash 0.02\n"}
            expect: commits == @commits + 1
          - name: dry 300
            do: {type: "dry 300\n"}
            expect: commits == @commits + 1 and seconds == @seconds + 300
          - name: concentrate 600
            do: {type: "concentrate 600\n"}
            expect: commits == @commits + 1 and millilitres < @millilitres
          - name: transfer
            do: {click: {text: Transfer, exact: true}}
            expect: commits == @commits + 1
          - name: hplc
            do: {click: {text: HPLC, exact: true}}
            expect: commits == @commits + 1 and conversion > 0
          - name: terminate
            do: {click: {text: Terminate, exact: true}}
            expect: commits == @commits + 1
          - name: assay
            do: {click: {text: Final assay, exact: true}}
            expect: commits == @commits + 1 and score > 0
