description: >
  This command ends with a report delivered, with a plain answer, or with requests that a person decided on.
  In a report and in your summary, each figure is a reference to a cell of a stored result. A typed number is sent back,
  so load what you want to quote, and query it. The platform shows the user each step, and how each request ended.
outcomes: [delivered, answered, operated]
deliverable: report
prefetch_tokens: 2000
budget: {model_calls: 50, tokens: 1500000, seconds: 3600, cost: 20, context_tokens: 64000, refused_claims: 6}
