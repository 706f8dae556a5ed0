description: >
  This command ends with an answer, or with calls that a person decided on. Nothing is saved.
  The platform shows the user each call that needed approval and how it ended, whatever you say of it.
outcomes: [answered, operated]
deliverable: nothing
budget: {model_calls: 24, tokens: 800000, seconds: 1800, cost: 20, context_tokens: 96000, refused_claims: 4}
