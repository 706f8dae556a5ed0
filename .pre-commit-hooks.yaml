- id: counterfoil-check
  name: counterfoil check
  description: Check SQL files against a dump of the trusted tables. Give --ddl and --dialect in args.
  entry: counterfoil check
  language: python
  types: [sql]
  require_serial: true
