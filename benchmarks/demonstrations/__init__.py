"""Jobs that are shown once to `tercet record`, whose plans then run unedited. The programs are those of
`benchmarks.jobs`, with the packages that it lists, and what each program stores is the judge."""
