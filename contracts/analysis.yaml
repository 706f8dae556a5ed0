description: >
  This command ends with a report delivered, or with a plain answer when a sentence or two will do.
  In both, and in your summary, each figure is a reference to a cell of a stored result. A typed number is sent back.
outcomes: [delivered, answered]
deliverable: report
prefetch_tokens: 8000
budget: {model_calls: 120, tokens: 2500000, seconds: 7200, cost: 40, context_tokens: 64000, refused_claims: 8}
