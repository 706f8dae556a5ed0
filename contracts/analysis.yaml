description: >
  This command ends with a report delivered, or with a plain answer when a sentence or two will do.
  In both, and in your summary, each figure cites a cell of a stored result, or is a constant declared with its reason.
  A typed number is sent back, and so is a risk of a query that you have neither fixed nor acknowledged.
outcomes: [delivered, answered]
deliverable: report
never_acknowledge: [stale_result]
prefetch_tokens: 8000
budget: {model_calls: 120, tokens: 2500000, seconds: 7200, cost: 40, context_tokens: 64000, refused_claims: 8}
