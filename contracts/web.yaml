description: >
  This command ends with a report delivered, with a plain answer, or with requests that a person decided on.
  In a report and in your summary, each figure cites a cell of a stored result or quotes a page, as {{ quote "its words" }}
  does. A typed number is sent back. The platform shows the user each step, and how each request ended.
outcomes: [delivered, answered, operated]
deliverable: report
never_acknowledge: [stale_result]
prefetch_tokens: 2000
budget: {model_calls: 50, tokens: 1500000, seconds: 3600, cost: 20, context_tokens: 64000, refused_claims: 6}
